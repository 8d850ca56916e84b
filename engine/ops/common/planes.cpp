#include "engine/ops/common/planes.h"

namespace ocellus {
namespace {

DeviceImage rearrange(Recorder& recorder, std::string_view kernel, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    if (channels == 1)
        return input;
    const DeviceImage output = recorder.image(input.shape, input.type);
    const Program program = recorder.program("common/planes.cl", {sampleDefine(input.type)});
    recorder.launch(program, kernel, program.plane(width, height), input, output, width, height);
    return output;
}

} // namespace

DeviceImage splitChannels(Recorder& recorder, const DeviceImage& interleaved)
{
    return rearrange(recorder, "splitChannels", interleaved);
}

DeviceImage joinChannels(Recorder& recorder, const DeviceImage& planes)
{
    return rearrange(recorder, "joinChannels", planes);
}

} // namespace ocellus
