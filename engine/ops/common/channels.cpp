#include "engine/ops/common/channels.h"

#include "engine/base/error.h"

namespace ocellus::ops {
namespace {

std::optional<int> checkedChannel(const Settings& settings, int channels)
{
    const std::optional<double> chosen = settings[channelSetting];
    if (chosen && *chosen >= channels)
        throw Error(ErrorKind::Usage, "there is no channel {}: the last is {}, counting from 0", *chosen, channels - 1);
    return chosen && channels > 1 ? std::optional(static_cast<int>(*chosen)) : std::nullopt;
}

void copyPlane(opencl::Recorder& recorder, const opencl::DeviceImage& from, int fromChannel,
               const opencl::DeviceImage& to, int toChannel)
{
    const auto [width, height] = from.shape.size();
    const opencl::Program program = recorder.program("common/planes.cl", {opencl::sampleDefine(from.type)});
    recorder.launch(program, "copyPlane", program.plane(width, height), from, fromChannel, to, toChannel, width,
                    height);
}

opencl::DeviceImage planeOf(opencl::Recorder& recorder, const opencl::DeviceImage& input, int channel)
{
    const opencl::DeviceImage plane = recorder.image({input.shape.width, input.shape.height}, input.type);
    copyPlane(recorder, input, channel, plane, 0);
    return plane;
}

bool runsOnEachChannel(const Step& step, int channels)
{
    return operationOf(step).makesMask && channels > 1 && (channels != 3 || !step.hasColourInput);
}

} // namespace

opencl::DeviceImage chosenChannel(opencl::Recorder& recorder, const Settings& settings,
                                  const opencl::DeviceImage& input)
{
    const std::optional<int> channel = checkedChannel(settings, input.shape.channels);
    return channel ? planeOf(recorder, input, *channel) : input;
}

Image chosenChannel(const Settings& settings, const Image& input)
{
    const std::optional<int> channel = checkedChannel(settings, input.shape().channels);
    return channel ? input.channel(*channel) : input;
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
    if (operation.info.role == OperationInfo::Role::Detector) {
        const opencl::DeviceImage searched = chosenChannel(recorder, step.settings, input);
        const opencl::DeviceImage shown = operation.record(recorder, step.settings, searched);
        return shown.id == searched.id ? input : shown;
    }
    if (!runsOnEachChannel(step, input.shape.channels))
        return operation.record(recorder, step.settings, input);

    const opencl::DeviceImage masks = recorder.image(input.shape, SampleType::UInt8);
    for (int channel = 0; channel < input.shape.channels; ++channel)
        copyPlane(recorder, operation.record(recorder, step.settings, planeOf(recorder, input, channel)), 0, masks,
                  channel);
    return masks;
}

ReferenceResult referenceOfStep(const Step& step, const Image& input)
{
    const Operation& operation = operationOf(step);
    if (operation.info.role == OperationInfo::Role::Detector)
        return operation.reference(step.settings, chosenChannel(step.settings, input));
    if (!runsOnEachChannel(step, input.shape().channels))
        return operation.reference(step.settings, input);

    Image masks(input.shape(), SampleType::UInt8);
    for (int channel = 0; channel < input.shape().channels; ++channel)
        masks.setChannels(channel,
                          operation.reference(step.settings, input.channel(channel)).image.as(SampleType::UInt8));
    return {masks};
}

} // namespace ocellus::ops
