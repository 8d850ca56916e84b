#include "engine/ops/common/channels.h"

#include "engine/base/error.h"
#include "engine/ops/common/planes.h"

namespace ocellus::ops {
namespace {

opencl::DeviceImage planeOf(opencl::Recorder& recorder, const opencl::DeviceImage& input, int channel)
{
    const opencl::DeviceImage plane = recorder.image({input.shape.width, input.shape.height}, input.type);
    copyPlane(recorder, input, channel, plane, 0);
    return plane;
}

bool runsOnEachChannel(const Step& step, int channels)
{
    const Operation& operation = operationOf(step);
    return channels > 1 &&
           (operation.takesOneChannel || (operation.makesMask && (channels != 3 || !step.hasColourInput)));
}

} // namespace

ChannelRange chosenChannels(const Settings& settings, int channels, const AutoParameter& setting)
{
    const std::optional<double> chosen = settings[setting];
    if (chosen && *chosen >= channels)
        throw Error(ErrorKind::Usage, "there is no channel {}: the last is {}, counting from 0", *chosen, channels - 1);
    return chosen ? ChannelRange{static_cast<int>(*chosen), static_cast<int>(*chosen) + 1} : ChannelRange{0, channels};
}

opencl::DeviceImage chosenChannel(opencl::Recorder& recorder, const Settings& settings,
                                  const opencl::DeviceImage& input)
{
    const ChannelRange chosen = chosenChannels(settings, input.shape.channels);
    return chosen.count() < input.shape.channels ? planeOf(recorder, input, chosen.first) : input;
}

Image chosenChannel(const Settings& settings, const Image& input)
{
    const ChannelRange chosen = chosenChannels(settings, input.shape().channels);
    return chosen.count() < input.shape().channels ? input.channel(chosen.first) : input;
}

Image chosenChannelOfReference(const Settings& settings, const Image& reference)
{
    return reference.shape().channels > 1 ? chosenChannel(settings, reference) : reference;
}

opencl::DeviceImage recordStep(opencl::Recorder& recorder, const Step& step, const opencl::DeviceImage& input)
{
    const Operation& operation = operationOf(step);
    if (step.furtherInput)
        recorder.setFurtherInputFormat(*step.furtherInput);
    if (operation.info.role == OperationInfo::Role::Detector && !operation.measuresFrame) {
        const opencl::DeviceImage searched = chosenChannel(recorder, step.settings, input);
        const opencl::DeviceImage shown = operation.record(recorder, step.settings, searched);
        return shown.id == searched.id ? input : shown;
    }
    if (!runsOnEachChannel(step, input.shape.channels))
        return operation.record(recorder, step.settings, input);

    opencl::DeviceImage joined;
    for (int channel = 0; channel < input.shape.channels; ++channel) {
        const opencl::DeviceImage plane = operation.record(recorder, step.settings, planeOf(recorder, input, channel));
        if (channel == 0)
            joined = recorder.image(input.shape, plane.type);
        copyPlane(recorder, plane, 0, joined, channel);
    }
    return joined;
}

ReferenceResult referenceOfStep(const Step& step, const Image& input)
{
    const Operation& operation = operationOf(step);
    if (operation.info.role == OperationInfo::Role::Detector && !operation.measuresFrame)
        return operation.reference(step.settings, chosenChannel(step.settings, input));
    if (!runsOnEachChannel(step, input.shape().channels))
        return operation.reference(step.settings, input);

    Image joined;
    for (int channel = 0; channel < input.shape().channels; ++channel) {
        const Image plane = operation.reference(step.settings, input.channel(channel)).image;
        if (channel == 0)
            joined = Image(input.shape(), plane.type());
        joined.setChannels(channel, plane);
    }
    return {joined};
}

} // namespace ocellus::ops
