#include "engine/core/opencv_view.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"
#include "kernels/prepare/threshold_rules.h"

#include <opencv2/imgproc.hpp>

namespace ocellus {
namespace {

enum class Side { Bright, Dark };

constexpr Automatic level{.name = "level",
                          .label = "Level",
                          .range = {-1e9, 1e9},
                          .typical = 128,
                          .help = "In the picture's units; by Otsu's method when automatic"};
constexpr std::array<std::string_view, 2> sideNames{"bright", "dark"};
constexpr Choice<Side> keep{.name = "keep",
                            .label = "Keep",
                            .options = sideNames,
                            .fallback = Side::Bright,
                            .help = "The pixels above the level, or those at it and below"};

Buffer<float> findOtsuLevel(Recorder& recorder, const Program& program, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const Buffer<std::uint32_t> extremes = findExtremes(recorder, input);
    const auto histogram = recorder.filled(OtsuBins, 0);
    const auto found = recorder.buffer<float>(1);
    recorder.survey(program, "countBrightness", program.groupsOver(height), input, width, height, channels, extremes,
                    histogram);
    recorder.endPass();
    recorder.launch(program, "findOtsuLevel", program.groups(1), histogram, extremes, found);
    return found;
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const Program program = recorder.program("prepare/threshold.cl", {sampleDefine(input.type)});
    const std::optional<double> given = settings[level];
    const Buffer<float> chosen = given ? recorder.constants<float>(std::array{static_cast<float>(*given)})
                                       : findOtsuLevel(recorder, program, input);
    const DeviceImage mask = recorder.image({width, height}, SampleType::UInt8);
    recorder.launch(program, "markPixels", program.plane(width, height), input, width, height, channels, chosen,
                    int{settings[keep] == Side::Bright}, mask);
    return mask;
}

Expectation expect(const Settings& settings, const Image& input)
{
    cv::Mat values = reference::brightnessOf(input);
    std::optional<double> limit = settings[level];
    if (!limit) {
        cv::Mat ignored;
        cv::normalize(values, values, 0, OtsuBins - 1, cv::NORM_MINMAX, CV_16U);
        limit = cv::threshold(values, ignored, 0, MaskValue, cv::THRESH_OTSU);
    }
    return {imageOf(settings[keep] == Side::Bright ? values > *limit : values <= *limit)};
}

} // namespace

Operation thresholdOperation()
{
    return {.info = {.name = "threshold",
                     .label = "Threshold",
                     .summary = "Makes a mask, 255 on 0, of the pixels that are brighter or darker than a level.",
                     .settings = {level, keep}},
            .record = record,
            .reference = expect};
}

} // namespace ocellus
