#include "engine/ops/match/warp.h"

#include "engine/opencl/recorder.h"

#include <cmath>

namespace ocellus::ops {
namespace {

constexpr MatrixParameter homography{.name = "homography"};
constexpr IntParameter width{.name = "width", .range = {1, maxSide}, .defaultValue = 1};
constexpr IntParameter height{.name = "height", .range = {1, maxSide}, .defaultValue = 1};

Homography homographyOf(const Settings& settings)
{
    Homography values{};
    std::ranges::copy(settings[homography]->values, values.begin());
    return values;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const opencl::Tile& tile = recorder.tile();
    const auto rowOf = [h = homographyOf(settings)](std::size_t row) {
        return std::array{static_cast<float>(h.at(3 * row)), static_cast<float>(h.at(3 * row + 1)),
                          static_cast<float>(h.at(3 * row + 2)), 0.0F};
    };
    const opencl::DeviceImage output = recorder.image({tile.core.width(), tile.core.height(), input.shape.channels});
    const opencl::Program program = recorder.program("match/warp.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "warp", program.plane(tile.core.width(), tile.core.height(), input.shape.channels), input,
                    tile.area, tile.imageSize, output, tile.core, rowOf(0), rowOf(1), rowOf(2));
    return output;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    // With perspective, the largest displacement need not be at a corner.
    constexpr int parts = 16;
    const Homography toInput = homographyOf(settings);
    float furthest = 0;
    for (int i = 0; i < (parts + 1) * (parts + 1); ++i) {
        const auto [row, column] = std::div(i, parts + 1);
        const Point position{static_cast<float>(settings[width] * column) / parts,
                             static_cast<float>(settings[height] * row) / parts};
        const Point moved = transformPoint(toInput, position);
        furthest = std::max({furthest, std::abs(moved.x - position.x), std::abs(moved.y - position.y)});
    }
    constexpr int cubicHalo = 3;
    const int halo = static_cast<int>(std::min<float>(1.05F * furthest, maxSide)) + cubicHalo;
    return {.halo = {halo, halo}, .output = Size{settings[width], settings[height]}};
}

/// The Catmull-Rom cubic.
double weightAt(double distance)
{
    const double d = std::abs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const Shape from = input.shape();
    Image output({settings[width], settings[height], from.channels}, SampleType::Float32);
    for (int i = 0; i < std::ssize(output.samples<float>()); ++i) {
        const auto [row, column] = std::div(i / from.channels, settings[width]);
        const auto [x, y] =
            transformPoint(homographyOf(settings), {static_cast<float>(column), static_cast<float>(row)});
        const bool isInside = x >= -0.5 && y >= -0.5 && x <= from.width - 0.5 && y <= from.height - 0.5;
        double sum = isInside ? 0 : NAN;
        for (int tap = 0; isInside && tap < 16; ++tap) {
            const int u = static_cast<int>(std::floor(x)) + tap % 4 - 1;
            const int v = static_cast<int>(std::floor(y)) + tap / 4 - 1;
            sum += weightAt(x - double(u)) * weightAt(y - double(v)) *
                   input.at(std::clamp(u, 0, from.width - 1), std::clamp(v, 0, from.height - 1), i % from.channels);
        }
        output.samples<float>()[i] = static_cast<float>(sum);
    }
    return {output};
}

} // namespace

Step warpStep(const Homography& toInput, Size size)
{
    Step step{&operationNamed("warp").info};
    step.settings.set(homography, Matrix{3, 3, {toInput.begin(), toInput.end()}});
    step.settings.set(width, 1.0 * size.width);
    step.settings.set(height, 1.0 * size.height);
    return step;
}

Operation warpOperation()
{
    return {.info = {.name = "warp", .settings = {homography, width, height}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .isListed = false};
}

} // namespace ocellus::ops
