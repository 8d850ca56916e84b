#include "engine/base/error.h"
#include "engine/data/opencv_view.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

constexpr IntParameter left{.name = "x",
                            .label = "Left",
                            .range = {0, maxSide},
                            .defaultValue = 0,
                            .unit = "px",
                            .help = "The first column to keep"};
constexpr IntParameter top{.name = "y",
                           .label = "Top",
                           .range = {0, maxSide},
                           .defaultValue = 0,
                           .unit = "px",
                           .help = "The first row to keep"};
constexpr AutoParameter width{.name = "width",
                              .label = "Width",
                              .range = {1, maxSide},
                              .initialValue = 512,
                              .unit = "px",
                              .help = "The number of columns to keep; all remaining ones when automatic",
                              .isInteger = true};
constexpr AutoParameter height{.name = "height",
                               .label = "Height",
                               .range = {1, maxSide},
                               .initialValue = 512,
                               .unit = "px",
                               .help = "The number of rows to keep; all remaining ones when automatic",
                               .isInteger = true};

Box boxOf(const Settings& settings, Size imageSize)
{
    const auto lengthOf = [&](const AutoParameter& side) { return static_cast<int>(settings[side].value_or(maxSide)); };
    const Box box = Box::of({lengthOf(width), lengthOf(height)})
                        .translated(settings[left], settings[top])
                        .intersected(Box::of(imageSize));
    if (box.isEmpty())
        throw Error(ErrorKind::Usage, "x={} and y={} lie outside the image, which is {}×{}", box.left, box.top,
                    imageSize.width, imageSize.height);
    return box;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const opencl::Tile& tile = recorder.tile();
    const Box kept = boxOf(settings, tile.imageSize);
    if (!settings[width])
        recorder.reportAutomatic(width.name, kept.width());
    if (!settings[height])
        recorder.reportAutomatic(height.name, kept.height());
    const Box part = tile.core.translated(settings[left], settings[top]);
    const opencl::DeviceImage output = recorder.image({part.width(), part.height(), input.shape.channels}, input.type);
    const opencl::Program program = recorder.program("prepare/reshape.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "crop", program.strips(part.size(), input.shape.channels), input, tile.area, output, part);
    return output;
}

Footprint footprint(const Settings& settings, Shape input)
{
    const Box box = boxOf(settings, input.size());
    return {.output = box.size(), .mapping = {1, 1.0 * box.left, 1.0 * box.top}};
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    const Box box = boxOf(settings, input.shape().size());
    return {fromMat(asMat(input)({box.top, box.bottom}, {box.left, box.right}))};
}

} // namespace

Operation cropOperation()
{
    return {.info = {.name = "crop",
                     .label = "Crop",
                     .summary = "Keeps a rectangle. Detections are still given in the coordinates of the whole frame.",
                     .settings = {left, top, width, height}},
            .record = record,
            .reference = cpuReference,
            .footprint = footprint,
            .spatialEffect = SpatialEffect::CropOrResize};
}

} // namespace ocellus::ops
