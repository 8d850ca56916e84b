#include "engine/cl/recorder.h"
#include "engine/core/error.h"
#include "engine/core/opencv_view.h"
#include "engine/ops/operation.h"

namespace ocellus {
namespace {

constexpr Integer left{.name = "x",
                       .label = "Left",
                       .range = {0, maxSide},
                       .fallback = 0,
                       .unit = "px",
                       .help = "The first column to keep"};
constexpr Integer top{
    .name = "y", .label = "Top", .range = {0, maxSide}, .fallback = 0, .unit = "px", .help = "The first row to keep"};
constexpr Automatic width{.name = "width",
                          .label = "Width",
                          .range = {1, maxSide},
                          .typical = 512,
                          .unit = "px",
                          .help = "At most so many columns; all the rest when automatic",
                          .isWhole = true};
constexpr Automatic height{.name = "height",
                           .label = "Height",
                           .range = {1, maxSide},
                           .typical = 512,
                           .unit = "px",
                           .help = "At most so many rows; all the rest when automatic",
                           .isWhole = true};

Box boxOf(const Settings& settings, Size picture)
{
    const auto lengthOf = [&](const Automatic& side) { return static_cast<int>(settings[side].value_or(maxSide)); };
    const Box box =
        Box::of({lengthOf(width), lengthOf(height)}).movedBy(settings[left], settings[top]).within(Box::of(picture));
    if (box.isEmpty())
        throw Error(Fault::Usage, "x={} and y={} lie outside the picture, which is {}×{}", box.left, box.top,
                    picture.width, picture.height);
    return box;
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const Tile& tile = recorder.tile();
    const Box part = tile.core.movedBy(settings[left], settings[top]);
    const DeviceImage output = recorder.image({part.width(), part.height(), input.shape.channels}, input.type);
    const Program program = recorder.program("prepare/reshape.cl", {sampleDefine(input.type)});
    recorder.launch(program, "crop", program.plane(part.width(), part.height(), input.shape.channels), input, tile.area,
                    output, part);
    return output;
}

Footprint footprint(const Settings& settings, Shape input)
{
    const Box box = boxOf(settings, input.size());
    return {.output = box.size(), .mapping = {1, 1.0 * box.left, 1.0 * box.top}};
}

Expectation expect(const Settings& settings, const Image& input)
{
    const Box box = boxOf(settings, input.shape().size());
    return {imageOf(viewOf(input)({box.top, box.bottom}, {box.left, box.right}))};
}

} // namespace

Operation cropOperation()
{
    return {.info = {.name = "crop",
                     .label = "Crop",
                     .summary = "Keeps a rectangle. Findings are still given in the coordinates of the whole frame.",
                     .settings = {left, top, width, height}},
            .record = record,
            .reference = expect,
            .footprint = footprint,
            .placing = Placing::Reshapes};
}

} // namespace ocellus
