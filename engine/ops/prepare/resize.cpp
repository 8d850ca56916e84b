#include "engine/base/error.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"
#include "engine/ops/prepare/source_coordinate.h"

#include <cmath>

namespace ocellus::ops {
namespace {

enum class Method { Smooth, Nearest };

constexpr AutoParameter width{.name = "width",
                              .label = "Fit width",
                              .range = {1, maxSide},
                              .initialValue = 1024,
                              .unit = "px",
                              .help = "Instead of a scale: resize to this width, and keep the aspect ratio",
                              .isInteger = true};
constexpr AutoParameter height{.name = "height",
                               .label = "Fit height",
                               .range = {1, maxSide},
                               .initialValue = 1024,
                               .unit = "px",
                               .help = "The same for the height; with both, the image fits inside them",
                               .isInteger = true};
constexpr RealParameter scale{
    .name = "scale",
    .label = "Scale",
    .range = {0.01, 16},
    .defaultValue = 0.5,
    .help = "The new size as a multiple of the old",
    .relevant = [](const Settings& given) { return !given.has(width.name) && !given.has(height.name); }};
constexpr std::array<std::string_view, 2> methodNames{"smooth", "nearest"};
constexpr ChoiceParameter<Method> method{
    .name = "method",
    .label = "Method",
    .options = methodNames,
    .defaultValue = Method::Smooth,
    .help = "Interpolate, averaging when it shrinks; or keep exact values, as for a mask"};

/// Input pixels per output pixel. It is the same along x and y, so that circles stay circles.
double spanOf(const Settings& settings, Size input)
{
    if (scale.relevant(settings))
        return 1 / settings[scale];
    return std::max(input.width / settings[width].value_or(INFINITY),
                    input.height / settings[height].value_or(INFINITY));
}

Footprint footprint(const Settings& settings, Shape input)
{
    const double span = spanOf(settings, input.size());
    const auto lengthOf = [span](int old) { return std::max(1.0, std::round(old / span)); };
    const double columns = lengthOf(input.width);
    const double rows = lengthOf(input.height);
    if (std::max(columns, rows) > maxSide || columns * rows > maxPixels)
        throw Error(ErrorKind::Usage,
                    "it would make {:.0f}×{:.0f} pixels, and the limit is {} megapixels, with {} on a side", columns,
                    rows, maxPixels / 1'000'000, maxSide);
    const auto halo = static_cast<int>(std::ceil(span)) + 1;
    return {.halo = {halo, halo},
            .output = Size{static_cast<int>(columns), static_cast<int>(rows)},
            .mapping = {span, (span - 1) / 2, (span - 1) / 2}};
}

/// The input coordinates of the output pixels from `first` to `stop`, for an input of `count` pixels.
std::vector<SourceCoordinate> sourceCoordinatesOf(int first, int stop, double span, int count)
{
    std::vector<SourceCoordinate> coordinates;
    for (int i = first; i < stop; ++i) {
        const double position = std::clamp((i + 0.5) * span - 0.5, 0.0, count - 1.0);
        const double nearest = std::floor(position + 0.5);
        coordinates.push_back({static_cast<std::int32_t>(nearest), static_cast<float>(position - nearest)});
    }
    return coordinates;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto& [imageSize, area, core, step, isWholeImage] = recorder.tile();
    const double span = spanOf(settings, imageSize);
    const auto columns =
        recorder.constants<SourceCoordinate>(sourceCoordinatesOf(core.left, core.right, span, imageSize.width));
    const auto rows =
        recorder.constants<SourceCoordinate>(sourceCoordinatesOf(core.top, core.bottom, span, imageSize.height));

    const bool smooth = settings[method] == Method::Smooth;
    const Shape shape{core.width(), core.height(), input.shape.channels};
    const opencl::DeviceImage output = recorder.image(shape, smooth ? SampleType::Float32 : input.type);
    const opencl::Program program = recorder.program("prepare/reshape.cl", {opencl::sampleDefine(input.type)});
    const opencl::Grid grid = program.plane(shape.width, shape.height, shape.channels);
    if (smooth)
        recorder.launch(program, "resizeSmoothly", grid, input, area, output, core, columns, rows,
                        static_cast<float>(std::max(span, 1.0)));
    else
        recorder.launch(program, "resizeToNearest", grid, input, area, output, core, columns, rows);
    return output;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const Shape from = input.shape();
    const double span = spanOf(settings, from.size());
    const auto weightOf = [&](int old, int fresh, int count) {
        const double position = std::clamp((fresh + 0.5) * span - 0.5, 0.0, count - 1.0);
        if (settings[method] == Method::Nearest)
            return old == std::floor(position + 0.5) ? 1.0 : 0.0;
        return std::max(0.0, 1 - std::abs(old - position) / std::max(span, 1.0));
    };

    const Size to = *footprint(settings, from).output;
    Image output({to.width, to.height, from.channels}, SampleType::Float32);
    for (int i = 0; i < std::ssize(output.samples<float>()); ++i) {
        double sum = 0;
        double total = 0;
        for (int y = 0; y < from.height; ++y) {
            const double down = weightOf(y, i / from.channels / to.width, from.height);
            for (int x = 0; down > 0 && x < from.width; ++x) {
                const double weight = down * weightOf(x, i / from.channels % to.width, from.width);
                sum += weight * input.at(x, y, i % from.channels);
                total += weight;
            }
        }
        output.samples<float>()[i] = static_cast<float>(sum / total);
    }
    return {output};
}

} // namespace

Operation resizeOperation()
{
    return {.info = {.name = "resize",
                     .label = "Resize",
                     .summary =
                         "Shrinks or enlarges the image. Later settings are in the new pixels; detections are still "
                         "given in the frame's.",
                     .settings = {scale, width, height, method}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .spatialEffect = SpatialEffect::CropOrResize};
}

} // namespace ocellus::ops
