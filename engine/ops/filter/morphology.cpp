#include "engine/data/opencv_view.h"
#include "engine/ops/filter/disc.h"
#include "engine/ops/operation.h"

#include <opencv2/core.hpp>

namespace ocellus::ops {
namespace {

constexpr RealParameter radius{.name = "radius",
                               .label = "Radius",
                               .range = {1, 500},
                               .defaultValue = 1,
                               .unit = "px",
                               .help = "Of the disc; 1 is a pixel and its four neighbours"};
constexpr RealParameter topHatRadius{.name = "radius",
                                     .label = "Radius",
                                     .range = radius.range,
                                     .defaultValue = 15,
                                     .unit = "px",
                                     .help = "Of the disc, which must be larger than the objects"};

enum class Side { Bright, Dark };
constexpr std::array<std::string_view, 2> sideNames{"bright", "dark"};
constexpr ChoiceParameter<Side> keep{.name = "keep",
                                     .label = "Keep",
                                     .options = sideNames,
                                     .defaultValue = Side::Bright,
                                     .help = "The image minus its opening, or its closing minus the image"};

/// Tries every pixel of the disc.
Image referenceInDisc(const Image& input, double reach, Extreme extreme)
{
    const auto [width, height, channels] = input.shape();
    const auto side = static_cast<int>(reach);
    cv::Mat padded;
    cv::copyMakeBorder(asMat(input.as(SampleType::Float32)), padded, side, side, side, side, cv::BORDER_REPLICATE);
    Image output(input.shape(), SampleType::Float32);
    cv::Mat1f extremes = asMat(output).reshape(1);
    extremes = NAN;
    for (int y = -side; y <= side; ++y) {
        for (int x = -side; x <= side; ++x) {
            if (std::hypot(x, y) > reach)
                continue;
            const cv::Mat1f shifted =
                padded.reshape(1)(cv::Rect((side + x) * channels, side + y, width * channels, height));
            std::transform(
                shifted.begin(), shifted.end(), extremes.begin(), extremes.begin(),
                [extreme](float a, float b) { return extreme == Extreme::Min ? std::fmin(a, b) : std::fmax(a, b); });
        }
    }
    return output;
}

/// Takes those extremes one after the other.
template <Extreme... extremes>
Operation discOperation(std::string_view name, std::string_view label, std::string_view summary)
{
    return {.info = {.name = name, .label = label, .summary = summary, .settings = {radius}},
            .record =
                [](opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input) {
                    opencl::DeviceImage image = input;
                    ((image = extremeInDisc(recorder, image, settings[radius], extremes)), ...);
                    return image;
                },
            .reference =
                [](const Settings& settings, const Image& input) {
                    Image image = input;
                    ((image = referenceInDisc(image, settings[radius], extremes)), ...);
                    return ReferenceResult{image};
                },
            .footprint =
                [](const Settings& settings, Shape /*input*/) {
                    return Footprint::around(int{sizeof...(extremes)} * static_cast<int>(settings[radius]));
                }};
}

std::array<Extreme, 2> backgroundStepsOf(const Settings& settings)
{
    return settings[keep] == Side::Bright ? std::array{Extreme::Min, Extreme::Max}
                                          : std::array{Extreme::Max, Extreme::Min};
}

opencl::DeviceImage recordTopHat(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    opencl::DeviceImage background = input;
    for (const Extreme extreme : backgroundStepsOf(settings))
        background = extremeInDisc(recorder, background, settings[topHatRadius], extreme);
    return settings[keep] == Side::Bright ? subtractSmaller(recorder, input, background)
                                          : subtractSmaller(recorder, background, input);
}

ReferenceResult topHatReference(const Settings& settings, const Image& input)
{
    Image background = input;
    for (const Extreme extreme : backgroundStepsOf(settings))
        background = referenceInDisc(background, settings[topHatRadius], extreme);
    return {fromMat(cv::abs(asMat(input.as(SampleType::Float32)) - asMat(background)))};
}

} // namespace

Operation erodeOperation()
{
    return discOperation<Extreme::Min>("erode", "Erode",
                                       "Shrinks bright areas: each pixel becomes the minimum of a disc around it.");
}

Operation dilateOperation()
{
    return discOperation<Extreme::Max>("dilate", "Dilate",
                                       "Grows bright areas: each pixel becomes the maximum of a disc around it.");
}

Operation openOperation()
{
    return discOperation<Extreme::Min, Extreme::Max>(
        "open", "Open", "Erodes and then dilates, which removes bright details smaller than the disc.");
}

Operation closeOperation()
{
    return discOperation<Extreme::Max, Extreme::Min>(
        "close", "Close", "Dilates and then erodes, which fills dark gaps smaller than the disc.");
}

Operation topHatOperation()
{
    return {.info = {.name = "top-hat",
                     .label = "Top-hat",
                     .summary = "Removes an uneven background: keeps only the details that are smaller than a disc.",
                     .settings = {topHatRadius, keep}},
            .record = recordTopHat,
            .reference = topHatReference,
            .footprint = [](const Settings& settings, Shape /*input*/) {
                return Footprint::around(2 * static_cast<int>(settings[topHatRadius]));
            }};
}

} // namespace ocellus::ops
