#include "engine/core/opencv_view.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"

#include <opencv2/core.hpp>

namespace ocellus {
namespace {

/// None for floats, which have no white of their own.
std::optional<float> whiteOf(SampleType type)
{
    if (type == SampleType::Float32)
        return std::nullopt;
    return type == SampleType::UInt8 ? 255 : 65535;
}

DeviceImage record(Recorder& recorder, const Settings& /*settings*/, const DeviceImage& input)
{
    const int width = input.shape.width;
    const int rows = input.shape.height * input.shape.channels;
    const DeviceImage output = recorder.image(input.shape, input.type);
    const Program program = recorder.program("prepare/pointwise.cl", {sampleDefine(input.type)});
    if (const std::optional<float> white = whiteOf(input.type)) {
        recorder.launch(program, "subtractFrom", program.plane(width, rows), input, output, width, rows, *white);
    } else {
        const Buffer<std::uint32_t> extremes = findExtremes(recorder, {input.id, {width, rows}});
        recorder.launch(program, "mirrorInRange", program.plane(width, rows), input, output, width, rows, extremes);
    }
    return output;
}

Expectation expect(const Settings& /*settings*/, const Image& input)
{
    double least = 0;
    double most = 0;
    cv::minMaxIdx(viewOf(input).reshape(1), &least, &most);
    return {imageOf(cv::Scalar::all(whiteOf(input.type()).value_or(least + most)) - viewOf(input))};
}

} // namespace

Operation invertOperation()
{
    return {{.name = "invert",
             .label = "Invert",
             .summary = "Swaps dark and bright: 255 or 65535 minus each value. Floats, such as a blur's result, are "
                        "mirrored within the frame's own range."},
            record,
            expect};
}

} // namespace ocellus
