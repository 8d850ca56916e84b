#include "engine/data/opencv_view.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/common/channels.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

/// The first three are the planes' numbers.
enum class Colour : std::int32_t { Red, Green, Blue, Grey };

constexpr std::array<std::string_view, 4> channelNames{"red", "green", "blue", "grey"};
constexpr ChoiceParameter<Colour> take{
    .name = "take",
    .label = "Take",
    .options = channelNames,
    .defaultValue = Colour::Grey,
    .help = "One colour, or the brightness 0.299 R + 0.587 G + 0.114 B; with 2, or more than 3, channels, their mean"};

Settings settingsFor(Colour colour)
{
    Settings settings;
    settings.set(channelSetting, static_cast<double>(colour));
    return settings;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    if (channels == 1 || settings[channelSetting])
        return chosenChannel(recorder, settings, input);
    if (settings[take] != Colour::Grey)
        return chosenChannel(recorder, settingsFor(settings[take]), input);
    const opencl::DeviceImage output = recorder.image({width, height});
    const opencl::Program program = recorder.program("prepare/pointwise.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "takeBrightness", program.strips(input.shape.size()), input, output, input.shape.size(),
                    channels);
    return output;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    if (settings[channelSetting])
        return {chosenChannel(settings, input).as(SampleType::Float32)};
    if (input.shape().channels == 1 || settings[take] == Colour::Grey)
        return {fromMat(reference::brightnessOf(input))};
    return {fromMat(reference::planesOf(input).at(static_cast<std::size_t>(settings[take])))};
}

} // namespace

Operation channelOperation()
{
    return {
        {.name = "channel",
         .label = "Channel",
         .summary = "Makes a grey image of one colour or channel, or of the brightness. A grey image passes as it is.",
         .settings = {take, channelSetting}},
        record,
        cpuReference};
}

} // namespace ocellus::ops
