#include "engine/ops/edges/canny.h"

#include "engine/ops/common/statistics.h"
#include "engine/ops/operation.h"
#include "kernels/edges/canny_constants.h"

namespace ocellus::ops {
namespace {

constexpr AutoParameter low{.name = "low",
                            .label = "Low threshold",
                            .range = {0, 1e9},
                            .initialValue = 50,
                            .help = "An edge is followed while its gradient is above this"};
constexpr AutoParameter high{.name = "high",
                             .label = "High threshold",
                             .range = {0, 1e9},
                             .initialValue = 150,
                             .help = "An edge is kept if its gradient is above this somewhere"};

/// The tile's core plus the one row and column that it shares with its neighbours, relative to the tile's area.
Box linkedPartOf(const opencl::Tile& tile)
{
    const Box core = tile.core;
    return Box{core.left, core.top, core.right + 1, core.bottom + 1}.intersected(tile.area).translated(-tile.area.left,
                                                                                                       -tile.area.top);
}

/// Hysteresis across tiles: an edge's only strong pixel may be in another tile. One pass joins the edges that meet on
/// the tile seams, and the next propagates "strong" back into each tile.
void followChainsAcrossTiles(opencl::Recorder& recorder, const opencl::Program& program,
                             opencl::Buffer<std::int32_t> labels)
{
    const opencl::Tile& tile = recorder.tile();
    const Size cuts{ceilDiv(tile.imageSize.width, tile.step.width) - 1,
                    ceilDiv(tile.imageSize.height, tile.step.height) - 1};
    const std::size_t nodes =
        Shape{tile.imageSize.width, cuts.height}.pixels() + Shape{cuts.width, tile.imageSize.height}.pixels();
    const auto parents = recorder.buffer<std::int32_t>(nodes);
    recorder.launch(program, "initSeamNodes", program.itemsOver(nodes), parents, static_cast<std::uint32_t>(nodes));

    const auto representatives =
        recorder.tileBuffer<std::int32_t>(Shape{tile.area.width(), tile.area.height()}.pixels());
    const Box linked = linkedPartOf(tile).translated(tile.area.left, tile.area.top);
    const opencl::Grid border =
        program.groups(ceilDiv(std::max(linked.width(), linked.height()), program.parameter("GROUP")), 4);
    const auto launchOnBorder = [&](BorderTask task) {
        recorder.launchReduction(program, "linkTileBorder", border, task, labels, tile.area, linked, tile.imageSize,
                                 tile.step, representatives, parents);
    };
    for (const BorderTask task : {ClearRepresentatives, ChooseRepresentatives, JoinSeamNodes})
        launchOnBorder(task);
    recorder.endPass();
    launchOnBorder(InheritStrength);
}

void reportThresholds(opencl::Recorder& recorder, const Settings& settings, opencl::Buffer<float> chosen)
{
    if (settings[high] && !settings[low])
        recorder.reportAutomatic(low.name, lowToHigh * *settings[high]);
    if (settings[high])
        return;
    recorder.readBack(chosen, 2,
                      [hasLow = settings.has(low.name)](std::span<const float> both, Detections& detections) {
                          if (!hasLow)
                              detections.automatic.push_back({low.name, both[0]});
                          detections.automatic.push_back({high.name, both[1]});
                      });
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [width, height, channels] = input.shape;
    const opencl::Buffer<GradientStats> levels = settings[high] ? recorder.buffer<GradientStats>(1) /* never read */
                                                                : measureGradientStats(recorder, input, input);
    const auto limit = [&](const AutoParameter& setting) { return static_cast<float>(settings[setting].value_or(-1)); };

    const opencl::Program program = recorder.program("edges/canny.cl", {opencl::sampleDefine(input.type)});
    const int across = ceilDiv(width, program.parameter("TILE_X"));
    const int down = ceilDiv(height, program.parameter("TILE_Y"));
    const auto labels = recorder.tileBuffer<std::int32_t>(input.shape.pixels());
    const auto chosen = recorder.buffer<float>(2);
    recorder.launch(program, "thinAndLink", program.groups(across, down), input, width, height, channels,
                    linkedPartOf(recorder.tile()), limit(low), limit(high), levels, chosen, labels);
    reportThresholds(recorder, settings, chosen);
    if (across > 1 || down > 1) {

        const opencl::Program joining = recorder.program("edges/canny.cl#seams", {opencl::sampleDefine(input.type)});
        const Size seams{across - 1, down - 1};
        recorder.launch(joining, "joinBlocks", joining.itemsOver(seams.height * width + seams.width * height), labels,
                        width, height, seams, Size{program.parameter("TILE_X"), program.parameter("TILE_Y")});
    }
    if (!recorder.tile().isWholeImage)
        followChainsAcrossTiles(recorder, program, labels);
    const opencl::DeviceImage edges = recorder.image({width, height}, SampleType::UInt8);
    recorder.launch(program, "keepStrongChains", program.plane(ceilDiv(width, program.parameter("LANES")), height),
                    labels, width, height, edges);
    return edges;
}

Footprint footprint(const Settings& /*settings*/, Shape /*input*/)
{
    return Footprint::around(3); // The shared row, its neighbour across the edge, and the Sobel radius
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    return {reference::canny(input, settings[low], settings[high])};
}

} // namespace

Operation cannyOperation()
{
    return {
        .info = {.name = "canny",
                 .label = "Canny edges",
                 .summary =
                     "Draws thin edges as 255 on 0. As in OpenCV, the thresholds apply to the L1 norm of a 3×3 Sobel.",
                 .settings = {low, high},
                 .validate = [](const Settings& settings) { checkOrder(settings, low, high); }},
        .record = record,
        .reference = cpuReference,
        .footprint = footprint,
        .makesMask = true};
}

} // namespace ocellus::ops
