#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

#include <algorithm>
#include <cmath>
#include <compare>

namespace ocellus::ops {
namespace {

constexpr IntParameter radius{.name = "radius",
                              .label = "Radius",
                              .range = {1, 25},
                              .defaultValue = 1,
                              .unit = "px",
                              .help = "Half the width of the square window; 1 is 3×3"};

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::DeviceImage output = recorder.image(input.shape, input.type);
    constexpr int maxNetworkRadius = 2;
    const int reach = settings[radius];
    const opencl::Program program =
        recorder.program(reach <= maxNetworkRadius ? "prepare/median_network.cl" : "prepare/median_bits.cl",
                         {opencl::sampleDefine(input.type),
                          {"IS_FLOAT", input.type == SampleType::Float32 ? "1" : "0"},
                          {"RADIUS", std::to_string(reach)}});
    const int down = ceilDiv(height, program.parameter("ROWS"));
    if (reach <= maxNetworkRadius) {
        recorder.launch(program, "medianByNetwork",
                        program.plane(ceilDiv(width, program.parameter("LANES")), down, channels), input, output, width,
                        height);
        return output;
    }
    constexpr int tileWidth = 64;
    constexpr double workPerRowAndByte = 128;
    opencl::Grid grid = program.groups(ceilDiv(width, tileWidth - 2 * reach), down);
    grid.items[2] = channels;
    grid.work = workPerRowAndByte * (2 * reach + 1) * static_cast<double>(input.format().bytes());
    recorder.launch(program, "medianByBits", grid, input, output, width, height);
    return output;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    return Footprint::around(settings[radius]);
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const Shape shape = input.shape();
    const int halfWidth = settings[radius];
    Image output(shape, SampleType::Float32);
    for (int i = 0; i < std::ssize(output.samples<float>()); ++i) {
        const int x = i / shape.channels % shape.width;
        const int y = i / shape.channels / shape.width;
        std::vector<float> square;
        for (int row = y - halfWidth; row <= y + halfWidth; ++row) {
            for (int column = x - halfWidth; column <= x + halfWidth; ++column) {
                square.push_back(input.at(std::clamp(column, 0, shape.width - 1), std::clamp(row, 0, shape.height - 1),
                                          i % shape.channels));
            }
        }
        const std::size_t missing = std::erase_if(square, [](float value) { return std::isnan(value); });
        std::ranges::sort(square, [](float a, float b) { return std::is_lt(std::strong_order(a, b)); });
        output.samples<float>()[i] = square.size() < missing ? NAN : square[square.size() / 2];
    }
    return {output};
}

} // namespace

Operation medianOperation()
{
    return {{.name = "median",
             .label = "Median",
             .summary = "Removes specks and keeps edges sharp: each pixel becomes the median of a square around it.",
             .settings = {radius}},
            record,
            cpuReference,
            footprint};
}

} // namespace ocellus::ops
