#include "engine/ops/common/defects.h"

#include "engine/ops/filter/convolution.h"
#include "kernels/common/defect_constants.h"

namespace ocellus {

int defectHalo(Defects defects)
{
    return defects == Defects::Pixels ? statisticsHalo : DefectLineHalo;
}

DeviceImage replaceDefects(Recorder& recorder, const DeviceImage& input, Defects defects,
                           std::optional<Buffer<IntensityRange>> range)
{
    if (input.type == SampleType::UInt8)
        return input;
    if (!range)
        range = measureIntensities(recorder, input).range;
    const auto [width, height, channels] = input.shape;
    const DeviceImage output = recorder.image(input.shape, input.type);
    const Program program = recorder.program("common/defects.cl", {sampleDefine(input.type)});
    recorder.launch(program, "replaceDefects", program.plane(width, height, channels), input, output,
                    input.shape.size(), *range, defects);
    return output;
}

void blurPresentPixels(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, double sigma)
{
    const SeparableWeights factors = gaussianFactors(sigma);
    convolve(recorder, input, output, factors, Border::Nearest, WeightsSize::Fixed);
    if (input.type != SampleType::Float32)
        return;
    const auto [width, height, channels] = input.shape;
    const std::vector<float> taps(factors.row.values.begin(), factors.row.values.end());
    const Program program = recorder.program("common/defects.cl", {sampleDefine(input.type)});
    recorder.launch(program, "blurBesideMissing", program.plane(width, height, channels), input, output,
                    input.shape.size(), recorder.constants<float>(taps), gaussianRadius(sigma));
}

} // namespace ocellus
