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
    const opencl::Program program = recorder.program("prepare/median.cl", {opencl::sampleDefine(input.type)});
    const double side = 2 * settings[radius] + 1;
    constexpr double workPerComparison = 16;
    opencl::Grid grid = program.plane(width, height, channels);
    grid.work = workPerComparison * side * side * 8 * static_cast<double>(input.format().bytes());
    recorder.launch(program, "median", grid, input, output, width, height, settings[radius]);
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
