#include "engine/ops/common/defects.h"

#include "engine/ops/filter/convolution.h"
#include "kernels/common/defect_constants.h"

namespace ocellus::ops {

int defectHalo(Defects defects)
{
    return defects == Defects::Pixels ? statisticsHalo : DefectLineHalo;
}

opencl::DeviceImage replaceDefects(opencl::Recorder& recorder, const opencl::DeviceImage& input, Defects defects,
                                   std::optional<opencl::Buffer<IntensityRange>> range)
{
    if (input.type == SampleType::UInt8)
        return input;
    if (!range)
        range = measureIntensities(recorder, input).range;
    const auto [width, height, channels] = input.shape;
    const opencl::DeviceImage output = recorder.image(input.shape, input.type);
    const opencl::Program program = recorder.program("common/defects.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "replaceDefects", program.plane(width, height, channels), input, output,
                    input.shape.size(), *range, defects);
    return output;
}

void blurPresentPixels(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
                       double sigma)
{
    const SeparableWeights factors = gaussianFactors(sigma);
    convolve(recorder, input, output, factors, Border::Nearest, WeightsSize::Fixed);
    if (input.type != SampleType::Float32)
        return;
    const auto [width, height, channels] = input.shape;
    const std::vector<float> taps(factors.row.values.begin(), factors.row.values.end());
    const opencl::Program program = recorder.program("common/defects.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "blurBesideMissing", program.plane(width, height, channels), input, output,
                    input.shape.size(), recorder.constants<float>(taps), gaussianRadius(sigma));
}

} // namespace ocellus::ops
