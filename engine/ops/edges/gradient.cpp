#include "engine/ops/filter/convolution.h"
#include "engine/ops/filter/presets.h"
#include "engine/ops/operation.h"

#include <algorithm>
#include <cmath>

namespace ocellus::ops {
namespace {

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& /*settings*/, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::DeviceImage output = recorder.image(input.shape);
    const opencl::Program program = recorder.program("edges/gradient.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "gradientMagnitude", program.plane(width, height, channels), input, output, width, height);
    return output;
}

Footprint footprint(const Settings& /*settings*/, Shape /*input*/)
{
    return Footprint::around(1);
}

ReferenceResult cpuReference(const Settings& /*settings*/, const Image& input)
{
    Image result = reference::convolve(input, presetWeights(Preset::SobelX, 3, 0), Border::Nearest);
    const Image down = reference::convolve(input, presetWeights(Preset::SobelY, 3, 0), Border::Nearest);
    const std::span<float> across = result.samples<float>();
    std::ranges::transform(across, down.samples<float>(), across.begin(),
                           [](float x, float y) { return std::hypot(x, y); });
    return {result};
}

} // namespace

Operation gradientOperation()
{
    return {{.name = "gradient",
             .label = "Gradient magnitude",
             .summary = "The magnitude of each channel's 3×3 Sobel gradient."},
            record,
            cpuReference,
            footprint};
}

} // namespace ocellus::ops
