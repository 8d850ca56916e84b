#include "engine/data/opencv_view.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

/// The first three are the planes' numbers.
enum class Channel : std::int32_t { Red, Green, Blue, Grey };

constexpr std::array<std::string_view, 4> channelNames{"red", "green", "blue", "grey"};
constexpr ChoiceParameter<Channel> take{.name = "take",
                                        .label = "Take",
                                        .options = channelNames,
                                        .defaultValue = Channel::Grey,
                                        .help = "One colour, or the brightness 0.299 R + 0.587 G + 0.114 B"};

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    if (channels == 1)
        return input;
    const bool mixes = settings[take] == Channel::Grey;
    const opencl::DeviceImage output = recorder.image({width, height}, mixes ? SampleType::Float32 : input.type);
    const opencl::Program program = recorder.program("prepare/pointwise.cl", {opencl::sampleDefine(input.type)});
    if (mixes)
        recorder.launch(program, "takeBrightness", program.plane(width, height), input, output, width, height,
                        channels);
    else
        recorder.launch(program, "takePlane", program.plane(width, height), input, output, width, height,
                        settings[take]);
    return output;
}

ReferenceResult expect(const Settings& settings, const Image& input)
{
    if (input.shape().channels == 1 || settings[take] == Channel::Grey)
        return {fromMat(reference::brightnessOf(input))};
    return {fromMat(reference::planesOf(input).at(static_cast<std::size_t>(settings[take])))};
}

} // namespace

Operation channelOperation()
{
    return {{.name = "channel",
             .label = "Channel",
             .summary = "Makes a grey image of one colour, or of the brightness. A grey image passes as it is.",
             .settings = {take}},
            record,
            expect};
}

} // namespace ocellus::ops
