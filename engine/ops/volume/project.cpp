#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

#include <cmath>
#include <numeric>

namespace ocellus::ops {
namespace {

/// Mirrors kernels/volume/project.cl.
enum class Method : std::int32_t { Max, Min, Mean, Sum, Std };
enum class Axis { Z, Y, X };

constexpr std::array<std::string_view, 5> methodNames{"max", "min", "mean", "sum", "std"};
constexpr ChoiceParameter<Method> method{
    .name = "method",
    .label = "Method",
    .options = methodNames,
    .defaultValue = Method::Max,
    .help = "How the voxels along the axis are combined; std is the population standard deviation"};
constexpr std::array<std::string_view, 3> axisNames{"z", "y", "x"};
constexpr ChoiceParameter<Axis> axis{
    .name = "axis",
    .label = "Along",
    .options = axisNames,
    .defaultValue = Axis::Z,
    .help = "The axis to project along. Along y or x, the image has a row for each slice."};

/// The layout of the samples that are reduced to one output.
struct Run {
    std::int32_t length;
    std::int32_t stride;
    std::int32_t together; ///< This many runs are interleaved; the next set starts after them
};

opencl::DeviceImage record(opencl::Recorder& recorder, const opencl::DeviceImage& rows, Method how, Run run)
{
    const Box core = recorder.tile().core;
    const bool picks = how == Method::Max || how == Method::Min;
    const opencl::DeviceImage output =
        recorder.image({core.width(), core.height()}, picks ? rows.type : SampleType::Float32);
    const opencl::Program program = recorder.program("volume/project.cl", {opencl::sampleDefine(rows.type)});
    recorder.launch(program, picks ? "projectMinMax" : "projectSum", program.plane(core.width(), core.height()), rows,
                    rows.shape.width, output, core.width(), core.height(), run.length, run.stride, run.together, how);
    return output;
}

std::optional<PixelSize> pixelSizeSeenAlong(Axis along, const std::optional<PixelSize>& size)
{
    if (!size || (along != Axis::Z && !size->z))
        return std::nullopt;
    return along == Axis::Z ? PixelSize{size->x, size->y} : PixelSize{along == Axis::Y ? size->x : size->y, *size->z};
}

VolumePass acrossSlices(const Settings& settings, const VolumeFormat& input)
{
    const auto [width, height, channels] = input.slice.shape;
    const Method how = settings[method];
    const Axis along = settings[axis];
    VolumePass work{.output = {input.slice, 1, pixelSizeSeenAlong(along, input.pixelSize)},
                    .keepsCoordinates = along == Axis::Z};
    if (how != Method::Max && how != Method::Min)
        work.output.slice.type = SampleType::Float32;

    const int samples = input.asRows().shape.width;
    if (along == Axis::Z) {
        work.outputRows = {samples, 1};
        work.footprint = {.halo = {0, input.depth}, .output = work.outputRows};
        work.record = [how](opencl::Recorder& recorder, const opencl::DeviceImage& rows) {
            return record(recorder, rows, how, {rows.shape.height, rows.shape.width, rows.shape.width});
        };
        return work;
    }

    work.output.slice.shape = {along == Axis::Y ? width : height, input.depth, channels};
    work.outputRows = {work.output.slice.shape.width * channels, input.depth};
    work.footprint = {.halo = {samples, 0}, .alignment = {work.outputRows.width, 1}, .output = work.outputRows};
    const Run run = along == Axis::Y ? Run{height, width * channels, width * channels} : Run{width, channels, channels};
    work.record = [how, run](opencl::Recorder& recorder, const opencl::DeviceImage& rows) {
        return record(recorder, rows, how, run);
    };
    return work;
}

double flatten(std::vector<double> values, Method how)
{
    const std::size_t missing = std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty() || (missing > 0 && how == Method::Sum))
        return NAN;
    if (how == Method::Max || how == Method::Min)
        return how == Method::Max ? std::ranges::max(values) : std::ranges::min(values);
    const double sum = std::reduce(values.begin(), values.end());
    const double mean = sum / static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    if (how == Method::Std)
        return std::sqrt(squares / static_cast<double>(values.size()));
    return how == Method::Sum ? sum : mean;
}

std::vector<Image> cpuReference(const Settings& settings, std::span<const Image> slices,
                                const std::optional<PixelSize>& /*size*/)
{
    const auto [width, height, channels] = slices.front().shape();
    const auto depth = static_cast<int>(slices.size());
    const auto along = static_cast<std::size_t>(settings[axis]);
    const Shape shape =
        std::array<Shape, 3>{{{width, height, channels}, {width, depth, channels}, {height, depth, channels}}}.at(
            along);
    Image flat(shape, SampleType::Float32);
    std::vector<double> values(std::array{depth, height, width}.at(along));
    for (int i = 0; i < std::ssize(flat.samples<float>()); ++i) {
        const auto [row, column] = std::div(i / channels, shape.width);
        for (int step = 0; step < std::ssize(values); ++step) {
            const auto [x, y, z] =
                std::array<std::array<int, 3>, 3>{{{column, row, step}, {column, step, row}, {step, column, row}}}.at(
                    along);
            values[step] = slices[z].at(x, y, i % channels);
        }
        flat.samples<float>()[i] = static_cast<float>(flatten(values, settings[method]));
    }
    return {flat};
}

} // namespace

Operation projectOperation()
{
    return {.info = {.name = "project",
                     .label = "Project",
                     .summary = "Projects the volume into one image, as NumPy's function of the same name would. "
                                "Missing data is ignored, except that it makes a sum NaN.",
                     .role = OperationInfo::Role::Volume,
                     .settings = {method, axis},
                     .isProjection = true},
            .acrossSlices = acrossSlices,

            .referenceOfVolume = cpuReference,
            // A region is drawn on the projection, whose axes differ from the slices' in a side view.
            .spatialEffect = SpatialEffect::PositionDependent};
}

} // namespace ocellus::ops
