#include "engine/ops/common/planes.h"

namespace ocellus::ops {
namespace {

opencl::DeviceImage rearrange(opencl::Recorder& recorder, std::string_view kernel, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    if (channels == 1)
        return input;
    const opencl::DeviceImage output = recorder.image(input.shape, input.type);
    const opencl::Program program = recorder.program("common/planes.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, kernel, program.plane(width, height), input, output, width, height, channels);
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
