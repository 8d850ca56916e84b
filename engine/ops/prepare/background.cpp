#include "engine/base/error.h"
#include "engine/data/opencv_view.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/common/reference.h"
#include "engine/ops/filter/convolution.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::ops {
namespace {

enum class Objects { Bright, Dark };

constexpr ImageFileParameter flat{.name = "flat",
                                  .label = "Flat field",
                                  .help = "An image of the empty field to divide by, in place of the estimate"};

bool estimates(const Settings& settings)
{
    return !settings.has(flat.name);
}

constexpr RealParameter radius{.name = "radius",
                               .label = "Radius",
                               .range = {2, 2000},
                               .defaultValue = 50,
                               .unit = "px",
                               .help = "At least that of the largest object to keep",
                               .relevant = estimates};
constexpr std::array<std::string_view, 2> objectNames{"bright", "dark"};
constexpr ChoiceParameter<Objects> objects{.name = "objects",
                                           .label = "Objects",
                                           .options = objectNames,
                                           .defaultValue = Objects::Bright,
                                           .help = "Whether they are brighter or darker than the background",
                                           .relevant = estimates};

/// The background is estimated on a grid of square cells, whose means are also less noisy than single pixels.
struct Cells {
    explicit Cells(const Settings& settings)
        : side(static_cast<int>(std::ceil(settings[radius] / maxHalfWidth))),
          halfWidth(static_cast<int>(std::ceil(settings[radius] / side))), blur(halfWidth / 4.0),
          margin(2 * halfWidth + gaussianRadius(blur) + 1)
    {
    }

    static constexpr double maxHalfWidth = 8;
    int side;      ///< In pixels; the others are in cells
    int halfWidth; ///< Of the square structuring element
    double blur;
    int margin; ///< The estimate's halo
};

opencl::DeviceImage subtractEstimate(opencl::Recorder& recorder, const Settings& settings,
                                     const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const Cells cells(settings);
    const Shape shape{ceilDiv(width, cells.side) + 2 * cells.margin, ceilDiv(height, cells.side) + 2 * cells.margin,
                      channels};
    const opencl::DeviceImage background = recorder.image(shape);
    const opencl::DeviceImage spare = recorder.image(shape);
    const opencl::Program program = recorder.program("prepare/background.cl", {opencl::sampleDefine(input.type)});
    const opencl::Grid grid = program.plane(shape.width, shape.height, channels);
    recorder.launch(program, "averageCells", grid, replaceDefects(recorder, input, Defects::PixelsAndLines),
                    input.shape.size(), cells.side, cells.margin, background, shape.size());

    const float first = settings[objects] == Objects::Bright ? -1 : 1;
    for (const float sign : {first, -first}) {
        recorder.launch(program, "minMaxFilter", grid, background, spare, shape.size(), Size{1, 0}, cells.halfWidth,
                        sign);
        recorder.launch(program, "minMaxFilter", grid, spare, background, shape.size(), Size{0, 1}, cells.halfWidth,
                        sign);
    }
    convolve(recorder, background, spare, gaussianFactors(cells.blur), Border::Nearest);

    const opencl::DeviceImage output = recorder.image(input.shape);
    recorder.launch(program, "subtractCells", program.plane(width, height, channels), input, input.shape.size(),
                    cells.side, cells.margin, spare, shape.size(), output);
    return output;
}

opencl::DeviceImage divideByFlat(opencl::Recorder& recorder, const LoadedImage& field, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::DeviceImage divisors = recorder.constantImage(field.image);
    const opencl::DeviceImage output = recorder.image(input.shape);
    const opencl::Program program =
        recorder.program("prepare/flat_field.cl",
                         {opencl::sampleDefine(input.type), {"FLAT", opencl::sampleDefine(divisors.type).text}});
    const std::vector<float> means(field.means.begin(), field.means.end());
    recorder.launch(program, "divideByFlat", program.plane(width, height, channels), input, input.shape.size(),
                    divisors, divisors.shape.channels, recorder.constants<float>(means), output);
    return output;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    return settings[flat] ? divideByFlat(recorder, *settings[flat], input)
                          : subtractEstimate(recorder, settings, input);
}

Footprint footprint(const Settings& settings, Shape input)
{
    const LoadedImage* field = settings[flat];
    if (!field) {
        const Cells cells(settings);
        return Footprint::around(cells.margin * cells.side + defectHalo(Defects::PixelsAndLines), cells.side);
    }
    const Shape shape = field->image.shape();
    if (shape.size() != input.size())
        throw Error(ErrorKind::Usage, "flat \"{}\" is {}×{}, and the image {}×{}", field->path, shape.width,
                    shape.height, input.width, input.height);
    if (shape.channels > input.channels)
        throw Error(ErrorKind::Usage, "flat \"{}\" is in colour, and the image is grey", field->path);
    return {};
}

cv::Mat1f estimateOf(const cv::Mat1f& plane, const Settings& settings)
{
    const Cells cells(settings);
    const int margin = cells.margin;
    cv::Mat1f background(ceilDiv(plane.rows, cells.side), ceilDiv(plane.cols, cells.side));
    background.forEach([&](float& cell, const int* at) {
        const cv::Rect square(at[1] * cells.side, at[0] * cells.side, cells.side, cells.side);
        const cv::Mat1f pixels = plane(square & cv::Rect({}, plane.size()));
        const cv::Mat1b isPresent = reference::presentIn(pixels);
        cell = cv::countNonZero(isPresent) > 0 ? static_cast<float>(cv::mean(pixels, isPresent)[0]) : NAN;
    });
    cv::copyMakeBorder(background.clone(), background, margin, margin, margin, margin, cv::BORDER_REPLICATE);
    const bool isBright = settings[objects] == Objects::Bright;
    for (const bool erodes : {isBright, !isBright}) {
        const float neutral = erodes ? std::numeric_limits<float>::max() : std::numeric_limits<float>::lowest();
        cv::patchNaNs(background, neutral);
        cv::morphologyEx(background, background, erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE,
                         cv::Mat1b::ones(2 * cells.halfWidth + 1, 2 * cells.halfWidth + 1));
        background.setTo(NAN, background == neutral);
    }
    cv::resize(reference::blurred({background}, cells.blur).front(), background, {}, cells.side, cells.side);
    return background({cv::Point(margin, margin) * cells.side, plane.size()});
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    reference::Planes planes = reference::planesOf(input);
    const reference::Planes flats = settings[flat] ? reference::planesOf(settings[flat]->image) : reference::Planes{};
    const reference::Planes cleaned = reference::planesOf(reference::replaceDefects(input, Defects::PixelsAndLines));
    for (std::size_t channel = 0; channel < planes.size(); ++channel) {
        if (flats.empty()) {
            planes[channel] -= estimateOf(cleaned[channel], settings);
            continue;
        }
        const cv::Mat1f& divisors = flats[channel % flats.size()];
        cv::divide(planes[channel], divisors, planes[channel], cv::mean(divisors)[0]);
        planes[channel].setTo(0, divisors <= 0);
    }
    cv::Mat joined;
    cv::merge(planes, joined);
    return {fromMat(joined)};
}

} // namespace

Operation backgroundOperation()
{
    return {.info = {.name = "background",
                     .label = "Subtract background",
                     .summary =
                         "Subtracts a smooth estimate of the background, which leaves it near zero. Or divides by a "
                         "flat field, and keeps the mean brightness.",
                     .settings = {radius, objects, flat}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .spatialEffect = SpatialEffect::PositionDependent};
}

} // namespace ocellus::ops
