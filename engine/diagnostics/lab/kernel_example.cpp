#include "engine/diagnostics/lab/kernel_example.h"

#include "engine/base/embedded.h"
#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/io/images/npy_writer.h"
#include "engine/ops/user/kernel.h"
#include "engine/platform/files.h"

#include <cmath>
#include <filesystem>
#include <numeric>
#include <random>

namespace ocellus::lab {
namespace {

namespace fs = std::filesystem;

template <typename Number>
void saveIfMissing(const std::string& path, const std::vector<Number>& numbers, const std::vector<std::size_t>& shape)
{
    if (std::error_code ignored; !fs::exists(path, ignored))
        io::saveNpy(path, numbers, shape);
}

/// An antialiased disc, which is not separable.
void writeWeights(const std::string& folder)
{
    constexpr int radius = 7;
    constexpr int side = 2 * radius + 1;
    std::vector<float> weights;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x)
            weights.push_back(static_cast<float>(std::clamp(radius + 0.5 - std::hypot(x, y), 0.0, 1.0)));
    }
    const float sum = std::reduce(weights.begin(), weights.end());
    for (float& weight : weights)
        weight /= sum;
    saveIfMissing(folder + "/weights.npy", weights, {side, side});
}

void writeSparseProblem(const std::string& folder)
{
    constexpr std::size_t width = 150;
    constexpr std::size_t height = 100;
    constexpr std::size_t frames = 20;
    constexpr int side = width * height;
    constexpr double density = 0.05;

    // mt19937 gives the same numbers on every platform. The standard distributions do not.
    std::mt19937 engine(1);
    const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) / (1.0 + std::mt19937::max()); };
    const auto gap = [&] { return static_cast<int>(std::log(uniform()) / std::log(1 - density)); };
    std::vector<std::int32_t> starts{0};
    std::vector<std::int32_t> columns;
    std::vector<float> values;
    for (int row = 0; row < side; ++row) {
        for (int column = gap(); column < side; column += 1 + gap()) {
            columns.push_back(column);
            values.push_back(static_cast<float>(2 * uniform() - 1));
        }
        starts.push_back(static_cast<std::int32_t>(columns.size()));
    }
    std::vector<float> vectors(frames * side);
    std::ranges::generate(vectors, [&] { return static_cast<float>(uniform()); });
    saveIfMissing(folder + "/starts.npy", starts, {starts.size()});
    saveIfMissing(folder + "/columns.npy", columns, {columns.size()});
    saveIfMissing(folder + "/values.npy", values, {values.size()});
    saveIfMissing(folder + "/vectors.npy", vectors, {frames, height, width});
}

} // namespace

void KernelExample::writeSource(const std::string& path) const
{
    platform::StagedFile file(path);
    file.append(std::ranges::find(exampleFiles(), fmt::format("examples/{}.cl", name), &EmbeddedFile::name)->text);
    file.commit();
}

Step KernelExample::writeTo(const std::string& folder) const
{
    std::error_code failure;
    fs::create_directories(folder, failure);
    const std::string path = joinPath(folder, fmt::format("{}.cl", name));
    if (!fs::exists(path, failure))
        writeSource(path);
    Step step = ops::kernelStepFor(path);
    const auto isMissing = [&](std::string_view file) { return !fs::exists(fs::path(folder) / file, failure); };
    bool lacksData = !input.empty() && isMissing(input);
    for (const std::string_view array : arrays) {
        const std::string file = fmt::format("{}.npy", array);
        lacksData |= isMissing(file);
        step.settings.set(Setting::forKernelArgument(array), FileName{joinPath(folder, file)});
    }
    if (lacksData)
        writeData(folder);
    return step;
}

std::span<const KernelExample> kernelExamples()
{
    static const std::vector<KernelExample> all{
        {"sharpen", "Sharpen", "A short kernel with a slider, to start from"},
        {"circle-votes", "Circle votes", "Votes for circles on an image2d_t, with and without unrolling"},
        {"weights",
         "Constant or global",
         "A convolution whose weights are in constant or in global memory",
         {"weights"},
         {},
         writeWeights},
        {"frosted-glass", "Random numbers", "Several random numbers for each work-item"},
        {"sparse-product",
         "Sparse product",
         "A CSR matrix of 15,000², uploaded once, times each frame",
         {"starts", "columns", "values"},
         "vectors.npy",
         writeSparseProblem}};
    return all;
}

const KernelExample& findKernelExample(std::string_view name)
{
    return findByName(kernelExamples(), "example", name, &KernelExample::name);
}

} // namespace ocellus::lab
