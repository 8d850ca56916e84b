#include "engine/ops/filter/disc.h"

#include <cmath>

namespace ocellus::ops {
namespace {

opencl::Program morphologyProgram(const opencl::Recorder& recorder, SampleType type, Extreme extreme)
{
    const std::string_view name = extreme == Extreme::Min ? "fmin" : "fmax";
    return recorder.program("filter/morphology.cl", {opencl::sampleDefine(type),
                                                     {"EXTREME", name.substr(type == SampleType::Float32 ? 0 : 1)}});
}

/// Covers each chord of the disc with the widest windows that fit it.
std::vector<DiscTap> tapsOfDisc(double radius)
{
    std::vector<DiscTap> taps;
    for (int y = -static_cast<int>(radius); y <= radius; ++y) {
        const auto chord = static_cast<int>(std::sqrt(radius * radius - y * y));
        int level = 0;
        int window = 0; // Like `chord`, how far it reaches from its centre
        for (; 3 * window + 1 <= chord; ++level)
            window = 3 * window + 1;
        const int shift = chord - window;
        if (shift > 0)
            taps.insert(taps.end(), {{-shift, y, level}, {shift, y, level}});
        if (shift == 0 || shift > window)
            taps.push_back({0, y, level});
    }
    return taps;
}

} // namespace

opencl::DeviceImage extremeInDisc(opencl::Recorder& recorder, const opencl::DeviceImage& input, double radius,
                                  Extreme extreme)
{
    const opencl::Program program = morphologyProgram(recorder, input.type, extreme);
    const std::vector<DiscTap> disc = tapsOfDisc(radius);
    const int levels = std::ranges::max(disc, {}, &DiscTap::level).level;
    const auto windows = recorder.tileBuffer<std::byte>(std::max(levels, 1) * input.format().bytes());
    const Shape shape = input.shape;
    const auto apply = [&](std::span<const DiscTap> taps, opencl::BufferId output, int outputLevel) {
        constexpr double workPerTap = 8;
        opencl::Grid grid = program.plane(ceilDiv(shape.width, program.parameter("LANES")),
                                          ceilDiv(shape.height, program.parameter("ROWS")), shape.channels);
        grid.work = workPerTap * static_cast<double>(taps.size() * shape.samples());
        recorder.launch(program, "findExtremes", grid, input, windows, shape.width, shape.height,
                        recorder.constants(taps), static_cast<int>(taps.size()), static_cast<int>(radius),
                        opencl::Buffer<std::byte>{output}, outputLevel);
    };
    for (int level = 0, width = 1; level < levels; ++level, width *= 3)
        apply(std::array<DiscTap, 3>{{{-width, 0, level}, {0, 0, level}, {width, 0, level}}}, windows.id, level);
    const opencl::DeviceImage output = recorder.image(shape, input.type);
    apply(disc, output.id, 0);
    return output;
}

opencl::DeviceImage subtractSmaller(opencl::Recorder& recorder, const opencl::DeviceImage& larger,
                                    const opencl::DeviceImage& smaller)
{
    const auto [width, height, channels] = larger.shape;
    const opencl::Program program = morphologyProgram(recorder, larger.type, Extreme::Min);
    const opencl::DeviceImage output = recorder.image(larger.shape, larger.type);
    recorder.launch(program, "subtractSamples", program.plane(width, height, channels), larger, smaller, width, height,
                    output);
    return output;
}

} // namespace ocellus::ops
