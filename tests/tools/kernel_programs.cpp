// Writes every program that the operations record under one tuning table, each as a file that compiles by itself. It
// needs no device. vendor_compilers.py gives them to AMD's and Intel's compilers.
//
// usage: OCELLUS_SHAPES=TABLE kernel-programs FOLDER

#include "engine/base/embedded.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/opencl/kernel_source.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/stitch/stitch.h"
#include "engine/plan/tiling.h"

#include <filesystem>
#include <fstream>
#include <set>

namespace ocellus {
namespace {

constexpr Size fullHd{1920, 1080};

/// The settings that change a program's sizes, beyond those of the self-test.
constexpr std::array largerSteps{"gaussian sigma=8",
                                 "gaussian sigma=30",
                                 "convolve weights=[1,2,3;4,5,7;9,8,6]",
                                 "convolve preset=disc size=5",
                                 "convolve preset=disc size=7",
                                 "convolve preset=disc size=9 method=direct",
                                 "convolve preset=disc size=31 method=direct",
                                 "convolve preset=disc size=127",
                                 "median radius=2",
                                 "median radius=15",
                                 "erode radius=30",
                                 "features descriptor=rootsift",
                                 "deconvolve sigma=8",
                                 "copy"};

Step withReferenceFeatures(Step step)
{
    const ops::Operation& operation = ops::operationOf(step);
    if (!operation.preparation)
        return step;
    LoadedImage reference = std::get<LoadedImage>(step.settings.valueOf(*operation.info.imageSetting()));
    const ops::ReferencePreparation preparation = operation.preparation(step.settings, reference.image);
    std::vector<Detections> found;
    found.reserve(preparation.views.size());
    for (const Image& view : preparation.views)
        found.push_back(ops::operationOf(preparation.step).reference(preparation.step.settings, view).detections);
    reference.features = preparation.buildFeatures(found);
    step.settings.set(*operation.info.imageSetting(), reference);
    return step;
}

class ProgramWriter {
public:
    explicit ProgramWriter(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void add(const plan::TileableWork& work)
    {
        for (const opencl::Launch& launch : work.recordFor(tuning_, work.wholeTile(), {}).launches)
            write(launch.file, launch.options, launch.text);
    }

    /// On a frame, and on a volume, as far as the step works on each.
    void add(Step step, PixelFormat frame)
    {
        const ops::Operation& operation = ops::operationOf(step);
        if (operation.info.furtherInput)
            step.furtherInput = frame;
        if (operation.record)
            add(plan::TileableWork::of(step, frame).inHostLayout());
        if (!operation.acrossSlices)
            return;
        const ops::VolumeFormat volume{frame, 64};
        const ops::VolumePass pass = operation.acrossSlices(step.settings, volume);
        add({operation.info.volumeSchema ? volume.asPixelRows() : volume.asRows(), pass.footprint, pass.record});
    }

    /// For a file that no step records by itself.
    void add(std::string_view file)
    {
        const opencl::Recorder recorder(tuning_, {{1, 1}}, {}, {});
        write(file, recorder.program(file, {opencl::sampleDefine(SampleType::UInt16)}).options, "");
    }

    void checkEveryFileIsCovered() const
    {
        for (const auto& [name, text] : kernelFiles()) {
            const bool hasKernel = text.find("\nKERNEL_") != std::string::npos;
            if (hasKernel && !files_.contains(name))
                throw Error(ErrorKind::Usage, "no step records {}", name);
        }
    }

private:
    void write(std::string_view file, const std::string& options, const std::string& text)
    {
        const std::string source = "//" + options + "\n" + opencl::kernelSource(file) + text;
        for (const EmbeddedFile& any : kernelFiles()) {
            if (source.find(fmt::format("{}\"", any.name)) != std::string::npos)
                files_.insert(any.name);
        }
        std::ofstream(folder_ /
                      fmt::format("{}-{:.12}.cl", std::filesystem::path(file).stem().string(), digestOf(source)))
            << source;
    }

    std::filesystem::path folder_;
    opencl::Tuning tuning_{
        {.type = opencl::DeviceType::Gpu, .computeUnits = 32, .localMemory = 32 << 10, .constantMemory = 64 << 10}};
    std::set<std::string_view> files_;
};

void writePrograms(const std::filesystem::path& folder)
{
    ProgramWriter writer(folder);
    for (const devices::KernelFamily& family : devices::kernelFamilies()) {
        for (const auto& [step, frames] : family.makeCases())
            writer.add(withReferenceFeatures(step), frames.front().format());
    }
    for (const std::string_view text : largerSteps) {
        const std::vector<std::string_view> parts = split(text, ' ');
        const std::vector<std::string> words(parts.begin(), parts.end());
        writer.add(parseStep(std::array{&ops::operationNamed(words.front()).info}, words),
                   {{fullHd.width, fullHd.height}});
    }
    writer.add(ops::tileFeaturesStep(), {{fullHd.width, fullHd.height}, SampleType::UInt16});
    for (const char* file : {"common/yuv.cl", "match/warp.cl", "user/planes.cl", "volume/view.cl"})
        writer.add(file);
    writer.checkEveryFileIsCovered();
}

} // namespace
} // namespace ocellus

int main(int argc, char** argv)
{
    try {
        ocellus::writePrograms(argc == 2 ? argv[1] : ".");
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
