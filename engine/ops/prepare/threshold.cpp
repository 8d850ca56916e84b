#include "engine/data/opencv_view.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"
#include "engine/ops/prepare/otsu_reference.h"
#include "kernels/prepare/threshold_constants.h"

#include <opencv2/core.hpp>

namespace ocellus::ops {
namespace {

enum class Side { Bright, Dark };

constexpr AutoParameter level{.name = "level",
                              .label = "Level",
                              .range = {-1e9, 1e9},
                              .initialValue = 128,
                              .help = "In the image's units; by Otsu's method, without outliers, when automatic"};
constexpr std::array<std::string_view, 2> sideNames{"bright", "dark"};
constexpr ChoiceParameter<Side> keep{.name = "keep",
                                     .label = "Keep",
                                     .options = sideNames,
                                     .defaultValue = Side::Bright,
                                     .help = "The pixels above the level, or those at it and below"};

/// How far apart two pixels must be for their noise to be independent. Set by adapt().
constexpr IntParameter noiseLag{.name = "noise-lag", .range = {NoiseLag, 64}, .defaultValue = NoiseLag};

/// Earlier filters correlate the noise over their radius.
void adapt(Settings& settings, const Upstream& upstream)
{
    double lag = NoiseLag;
    for (const Step& step : upstream.steps) {
        const Operation& operation = operationOf(step);
        if (step.enabled && operation.info.role != OperationInfo::Role::Detector &&
            operation.spatialEffect == SpatialEffect::ShiftInvariant) {
            const Size halo = operation.footprint(step.settings, {}).halo;
            lag += std::max(halo.width, halo.height);
        }
    }
    settings.set(noiseLag, std::min(lag, noiseLag.range.max));
}

opencl::Buffer<float> findOtsuLevel(opencl::Recorder& recorder, const opencl::Program& program,
                                    const Settings& settings, const opencl::DeviceImage& input)
{
    const opencl::Tile& tile = recorder.tile();
    const auto [range, samples, sampleCount] = measureIntensities(recorder, input, settings[noiseLag]);
    const auto histogram = recorder.filledBuffer(OtsuBins, 0);
    const auto found = recorder.buffer<float>(1);
    recorder.launchReduction(program, "countBrightness", program.groupsOver(tile.core.height()), input, tile.area,
                             input.shape.channels, tile.core, range, histogram);
    recorder.endPass();
    recorder.launch(program, "findOtsuLevel", program.groups(1), histogram, range, samples, sampleCount,
                    int{settings[keep] == Side::Bright}, found);
    recorder.readBack(found, 1, [](std::span<const float> chosen, Detections& detections) {
        detections.automatic.push_back({level.name, chosen.front()});
    });
    return found;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::Program program = recorder.program("prepare/threshold.cl", {opencl::sampleDefine(input.type)});
    const std::optional<double> given = settings[level];
    const opencl::Buffer<float> chosen = given ? recorder.constants<float>(std::array{static_cast<float>(*given)})
                                               : findOtsuLevel(recorder, program, settings, input);
    const opencl::DeviceImage mask = recorder.image({width, height}, SampleType::UInt8);
    recorder.launch(program, "applyThreshold", program.plane(width, height), input, width, height, channels, chosen,
                    int{settings[keep] == Side::Bright}, mask);
    return mask;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    return Footprint::around(settings[level] ? 0 : settings[noiseLag]);
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const cv::Mat1f values = reference::brightnessOf(input);
    const bool keepsBright = settings[keep] == Side::Bright;
    const float limit = settings[level] ? static_cast<float>(*settings[level])
                                        : reference::otsuLevelOf(input, keepsBright, settings[noiseLag]);
    return {fromMat(keepsBright ? values > limit : values <= limit)};
}

} // namespace

Operation thresholdOperation()
{
    return {.info = {.name = "threshold",
                     .label = "Threshold",
                     .summary = "Makes a mask, 255 on 0, of the pixels that are brighter or darker than a level.",
                     .settings = {level, keep}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .adapt = adapt,
            .makesMask = true};
}

} // namespace ocellus::ops
