#include "engine/ops/filter/convolution.h"
#include "engine/ops/operation.h"

namespace ocellus {
namespace {

constexpr Real sigma{
    .name = "sigma", .label = "Sigma", .range = {0.1, 200}, .fallback = 2, .unit = "px", .help = "Width of the blur"};

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const DeviceImage output = recorder.image(input.shape);
    convolve(recorder, input, output, gaussianFactors(settings[sigma]), settings[borderSetting]);
    return output;
}

Expectation expect(const Settings& settings, const Image& input)
{
    const Factors factors = gaussianFactors(settings[sigma]);
    const Border border = settings[borderSetting];
    return {reference::convolve(reference::convolve(input, factors.column, border), factors.row, border)};
}

} // namespace

Operation gaussianOperation()
{
    return {{.name = "gaussian",
             .label = "Gaussian blur",
             .summary = "Smooths noise away. The same as scipy.ndimage.gaussian_filter, cut at 4 sigma.",
             .settings = {sigma, borderSetting}},
            record,
            expect};
}

} // namespace ocellus
