#include "engine/data/opencv_view.h"
#include "engine/ops/common/statistics_reference.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/operation.h"
#include "engine/ops/prepare/level_reference.h"
#include "kernels/prepare/threshold_constants.h"

#include <opencv2/core.hpp>

namespace ocellus::ops {
namespace {

enum class Side { Bright, Dark };

constexpr AutoParameter level{.name = "level",
                              .label = "Level",
                              .range = {-1e9, 1e9},
                              .initialValue = 128,
                              .help = "In the image's units; by the method, without outliers, when automatic"};

enum class Method { Otsu, Li, Triangle, LocalMean };
constexpr std::array<std::string_view, 4> methodNames{"otsu", "li", "triangle", "local-mean"};
constexpr ChoiceParameter<Method> method{.name = "method",
                                         .label = "Method",
                                         .options = methodNames,
                                         .defaultValue = Method::Otsu,
                                         .help = "Li keeps dimmer objects than Otsu, triangle suits a few objects on a "
                                                 "wide background, and local-mean suits uneven light",
                                         .relevant = [](const Settings& settings) { return !settings[level]; }};

bool isLocal(const Settings& settings)
{
    return !settings[level] && settings[method] == Method::LocalMean;
}

constexpr IntParameter radius{.name = "radius",
                              .label = "Radius",
                              .range = {1, 500},
                              .defaultValue = 25,
                              .unit = "px",
                              .help = "Half the width of the square whose mean is the local level",
                              .relevant = isLocal};
constexpr AutoParameter offset{
    .name = "offset",
    .label = "Offset",
    .range = {-1e9, 1e9},
    .initialValue = 0,
    .help = "How far beyond the local mean a pixel must be; three times the noise when automatic",
    .relevant = isLocal};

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

opencl::Buffer<float> findLevel(opencl::Recorder& recorder, const opencl::Program& program, const Settings& settings,
                                const opencl::DeviceImage& input)
{
    const opencl::Tile& tile = recorder.tile();
    const auto [range, samples, sampleCount] = measureIntensities(recorder, input, settings[noiseLag]);
    const auto histogram = recorder.filledBuffer(OtsuBins, 0);
    const auto found = recorder.buffer<float>(1);
    recorder.launchReduction(program, "countBrightness", program.groupsOver(tile.core.height()), input, tile.area,
                             input.shape.channels, tile.core, range, histogram);
    recorder.endPass();
    const int keepsBright{settings[keep] == Side::Bright};
    if (settings[method] == Method::Otsu) {
        const opencl::Program otsu = recorder.program("prepare/threshold.cl#level", {opencl::sampleDefine(input.type)});
        recorder.launch(otsu, "findOtsuLevel", otsu.groups(1), histogram, range, samples, sampleCount, keepsBright,
                        found);
    } else {
        const opencl::Program methods =
            recorder.program("prepare/threshold_methods.cl", {opencl::sampleDefine(input.type)});
        recorder.launch(methods, settings[method] == Method::Li ? "findLiLevel" : "findTriangleLevel",
                        methods.groups(1), histogram, int{OtsuBins}, range, keepsBright, found);
    }
    recorder.readBack(found, 1, [](std::span<const float> chosen, Detections& detections) {
        detections.automatic.push_back({level.name, chosen.front()});
    });
    return found;
}

SeparableWeights boxFactors(const Settings& settings)
{
    const int side = 2 * settings[radius] + 1;
    return {Matrix::filled(side, 1, 1.0 / side), Matrix::filled(1, side, 1.0 / side)};
}

opencl::DeviceImage recordLocal(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::Program program =
        recorder.program("prepare/threshold_methods.cl", {opencl::sampleDefine(input.type)});
    const opencl::DeviceImage values = recorder.image({width, height});
    recorder.launch(program, "copyBrightness", program.plane(width, height), input, width, height, channels, values);
    const std::optional<double> given = settings[offset];
    const auto stats = given ? recorder.constants<GradientStats>(std::array{GradientStats{.pixelNoise = 1}})
                             : measureGradientStats(recorder, values, values);
    if (!given)
        recorder.readBack(stats, 1, [](std::span<const GradientStats> found, Detections& detections) {
            detections.automatic.push_back({offset.name, offsetToGradientNoise * found.front().pixelNoise});
        });

    const opencl::DeviceImage means = recorder.image(values.shape);
    convolve(recorder, values, means, boxFactors(settings), Border::Reflect);
    const opencl::DeviceImage mask = recorder.image(values.shape, SampleType::UInt8);
    recorder.launch(program, "applyLocalThreshold", program.plane(width, height), values, means, width, height, stats,
                    static_cast<float>(given.value_or(offsetToGradientNoise)), int{settings[keep] == Side::Bright},
                    mask);
    return mask;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    if (isLocal(settings))
        return recordLocal(recorder, settings, input);
    const auto [width, height, channels] = input.shape;
    const opencl::Program program = recorder.program("prepare/threshold.cl", {opencl::sampleDefine(input.type)});
    const std::optional<double> given = settings[level];
    const opencl::Buffer<float> chosen = given ? recorder.constants<float>(std::array{static_cast<float>(*given)})
                                               : findLevel(recorder, program, settings, input);
    const opencl::DeviceImage mask = recorder.image({width, height}, SampleType::UInt8);

    if (!given)
        recorder.endDetections();
    recorder.launch(program, "applyThreshold",
                    program.groupsOver(ceilDiv<std::size_t>(input.shape.pixels(), BlockPixels)), input, width * height,
                    channels, chosen, int{settings[keep] == Side::Bright}, mask);
    return mask;
}

Footprint footprint(const Settings& settings, Shape /*input*/)
{
    if (isLocal(settings))
        return Footprint::around(std::max(settings[radius], statisticsHalo));
    return Footprint::around(settings[level] ? 0 : settings[noiseLag]);
}

Image localReference(const Settings& settings, const cv::Mat1f& values)
{
    const Image image = fromMat(values);
    const GradientStats stats =
        reference::gradientStatsOf(reference::gradientsOf({values}), image, reference::PixelNoise::Measured);
    const auto [column, row] = boxFactors(settings);
    const Image means = reference::convolve(reference::convolve(image, column, Border::Reflect), row, Border::Reflect);
    const cv::Mat1f excess = (values - asMat(means)) * (settings[keep] == Side::Bright ? 1 : -1);
    const double margin = settings[offset].value_or(offsetToGradientNoise * stats.pixelNoise);
    return fromMat(excess > margin + meanRounding * cv::abs(asMat(means)));
}

float referenceLevelOf(const Settings& settings, const Image& input)
{
    const bool keepsBright = settings[keep] == Side::Bright;
    if (settings[method] == Method::Otsu)
        return reference::otsuLevelOf(input, keepsBright, settings[noiseLag]);
    return (settings[method] == Method::Li ? reference::liLevelOf : reference::triangleLevelOf)(input, keepsBright);
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const cv::Mat1f values = reference::brightnessOf(input);
    if (isLocal(settings))
        return {localReference(settings, values)};
    const float limit = settings[level] ? static_cast<float>(*settings[level]) : referenceLevelOf(settings, input);
    return {fromMat(settings[keep] == Side::Bright ? values > limit : values <= limit)};
}

} // namespace

Operation thresholdOperation()
{
    return {.info = {.name = "threshold",
                     .label = "Threshold",
                     .summary = "Makes a mask, 255 on 0, of the pixels that are brighter or darker than a level.",
                     .settings = {level, method, radius, offset, keep}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .tolerance = {.outliers = 2e-4},
            .adapt = adapt,
            .makesMask = true};
}

} // namespace ocellus::ops
