// The libFuzzer entry point. OCELLUS_FUZZ names the parser. A parser may reject its input, but only with an Error.

#include "engine/base/text.h"
#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/io/images/npy_reader.h"
#include "engine/io/tiff/imagej_description.h"
#include "engine/io/tiff/ome_description.h"
#include "engine/ops/formula/formula.h"
#include "engine/ops/operation.h"
#include "engine/shards/merge.h"
#include "tests/fuzz/target.h"

namespace ocellus::fuzz {
namespace {

constexpr int pages = 24;

void requireEachPageOnce(const std::optional<io::Hyperstack>& stack)
{
    if (!stack)
        return;
    require(std::ssize(stack->pages) == std::int64_t{stack->channels} * stack->slices * stack->times);
    require(std::ranges::all_of(stack->pages, [](int page) { return page >= 0 && page < pages; }));
}

void readWeights(std::string_view bytes)
{
    const Matrix matrix = parseMatrix(decodeText(bytes));
    std::optional<Matrix> again;
    ignoreError([&] { again = parseMatrix(formatMatrix(matrix)); });
    require(again == matrix);
}

void readFormula(std::string_view bytes)
{
    const ops::Formula formula = ops::parseFormula(bytes);
    for (std::size_t i = 0; i < formula.size(); ++i) {
        for (int operand = 0; formula[i].kind == ops::Term::Kind::Call && operand < formula[i].function->arity;
             ++operand)
            require(formula[i].operands.at(operand) < i);
    }
}

void readNpy(std::string_view bytes)
{
    const std::string path = asFile(bytes);
    ignoreError([&] { io::readNpyMatrix(platform::InputFile(path)); });
    ignoreError([&] {
        const std::uint64_t count = io::countNpyNumbers(platform::InputFile(path));
        io::readNpyNumbers(platform::InputFile(path),
                           [count](std::uint64_t index, double /*number*/) { require(index < count); });
    });
    for (const char* axes : {"", "zyx", "tzcyx"}) {
        ignoreError([&] {
            const io::OpenedFile file = io::openNpy(path, {.axes = axes});
            file.pages->read(file.pages->frameCount() - 1, allocateOnHeap);
        });
    }
}

void readPipeline(std::string_view bytes)
{
    document::formatPipeline(document::parsePipeline(ops::catalogue(), decodeText(bytes), pathOf("input")),
                             pathOf("again"));
}

void readWorkspace(std::string_view bytes)
{
    document::saveWorkspace(document::loadWorkspace(ops::catalogue(), asFile(bytes)), pathOf("again"));
}

void readResults(std::string_view bytes)
{
    const std::vector parts{asFile(bytes)};
    shards::merge({parts, {.results = pathOf("all.json")}});
    shards::merge(
        {parts, {.results = pathOf("all.csv"), .summary = pathOf("summary.csv"), .rois = pathOf("rois.zip")}});
}

void readImageJ(std::string_view bytes)
{
    if (const std::optional<io::ImageJDescription> description = io::ImageJDescription::parse(bytes))
        requireEachPageOnce(description->hyperstack(pages));
}

void readOme(std::string_view bytes)
{
    if (const std::optional<io::OmeDescription> description = io::OmeDescription::parse(bytes, pages)) {
        for (const io::OmeImage& image : description->images)
            requireEachPageOnce(image.hyperstack);
    }
}

constexpr std::array<Target, 8> targets{{{"weights", readWeights},
                                         {"formula", readFormula},
                                         {"npy", readNpy},
                                         {"pipeline", readPipeline},
                                         {"workspace", readWorkspace},
                                         {"results", readResults},
                                         {"imagej", readImageJ},
                                         {"ome", readOme}}};

} // namespace
} // namespace ocellus::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    ocellus::fuzz::runTarget(ocellus::fuzz::targets, {data, size});
    return 0;
}
