#include "engine/ops/common/planes.h"

namespace ocellus::ops {
namespace {

opencl::DeviceImage rearrange(opencl::Recorder& recorder, std::string_view kernel, const opencl::DeviceImage& input)
{
    if (input.shape.channels == 1)
        return input;
    const opencl::DeviceImage output = recorder.image(input.shape, input.type);
    const opencl::Program program = recorder.program("common/planes.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, kernel, program.strips(input.shape.size()), input, output, input.shape.size(),
                    input.shape.channels);
    return output;
}

} // namespace

opencl::DeviceImage splitChannels(opencl::Recorder& recorder, const opencl::DeviceImage& interleaved)
{
    return rearrange(recorder, "splitChannels", interleaved);
}

opencl::DeviceImage joinChannels(opencl::Recorder& recorder, const opencl::DeviceImage& planes)
{
    return rearrange(recorder, "joinChannels", planes);
}

void copyPlane(opencl::Recorder& recorder, const opencl::DeviceImage& from, int fromChannel,
               const opencl::DeviceImage& to, int toChannel)
{
    const opencl::Program program = recorder.program("common/planes.cl", {opencl::sampleDefine(from.type)});
    recorder.launch(program, "copyPlane", program.strips(from.shape.size()), from, fromChannel, to, toChannel,
                    from.shape.size());
}

opencl::DeviceImage convertYuv(opencl::Recorder& recorder, const opencl::DeviceImage& packed, const YuvFormat& format)
{
    const auto [width, height] = format.size;
    const opencl::DeviceImage rgb = recorder.image({width, height, 3}, SampleType::UInt8);
    const opencl::Program program = recorder.program("common/yuv.cl");
    recorder.launch(program, "convertYuv", program.plane(width, height), packed, format.size, format.sizeOf(1),
                    format.subsampling, format.coding.gains(), rgb);
    return rgb;
}

} // namespace ocellus::ops
