#include "engine/ops/hough/line_points.h"

#include "engine/analysis/regions.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/filter/convolution.h"
#include "kernels/hough/edge_constants.h"
#include "kernels/hough/line_constants.h"

namespace ocellus::ops {
namespace {

opencl::Grid tilesOver(const opencl::Program& program, Size size)
{
    return program.groups(ceilDiv(size.width, program.parameter("TILE_X")),
                          ceilDiv(size.height, program.parameter("TILE_Y")));
}

opencl::Buffer<std::uint32_t> findPoints(opencl::Recorder& recorder, const opencl::Program& program,
                                         const opencl::DeviceImage& input)
{
    const auto [width, height] = input.shape.size();
    const opencl::DeviceImage smoothed = recorder.image(input.shape);
    const opencl::DeviceImage cleaned = replaceDefects(recorder, input, Defects::Pixels);
    blurPresentPixels(recorder, cleaned, smoothed, edgeSigma);
    const opencl::Buffer<GradientStats> gradientStats = measureGradientStats(recorder, smoothed, cleaned);

    const auto edges = recorder.tileBuffer<std::uint32_t>(input.shape.pixels());
    const auto points = recorder.tileBuffer<std::uint32_t>(input.shape.pixels());

    recorder.launch(
        program, "markLineEdges",
        program.plane(ceilDiv(width, program.parameter("LANES")), ceilDiv(height, program.parameter("ROWS"))), smoothed,
        width, height, gradientStats, edges, points);
    recorder.launch(program, "mergeStrokeEdges", tilesOver(program, input.shape.size()), edges, width, height,
                    directionTable(recorder, FullTurn, 360), points);
    return points;
}

void maskPoints(opencl::Recorder& recorder, const opencl::Program& program, opencl::Buffer<std::uint32_t> map,
                std::span<const Region> regions)
{
    std::vector<RegionVertex> vertices;
    for (const Region& region : regions) {
        const std::vector<Point> polygon = analysis::verticesOf(region);
        for (const auto [x, y] : polygon)
            vertices.push_back({x, y, 0});
        vertices.push_back({polygon.front().x, polygon.front().y, region.isExcluded ? -1 : 1});
    }
    const Box area = recorder.tile().area;
    recorder.launch(program, "maskPoints", program.plane(area.width(), area.height()), map, area,
                    recorder.constants<RegionVertex>(vertices), static_cast<int>(vertices.size()),
                    int{std::ranges::all_of(regions, &Region::isExcluded)});
}

} // namespace

Footprint linePointsFootprint(const Settings& /*settings*/, Shape /*input*/)
{
    // A point may come from an edge half a stroke search away. That edge looks a full search further for its opposite
    // edge, where a ridge probes the background. The point may also be the partner of one in the core.
    return Footprint::around(defectHalo(Defects::Pixels) + gaussianRadius(edgeSigma) + FirstProbeDistance +
                                 BackgroundProbes / 2 * ProbeSpacing + 2 * StrokeSearchSteps + PartnerDistance + 1,
                             BlockWidth);
}

LinePoints findLinePoints(opencl::Recorder& recorder, const opencl::DeviceImage& input, const Settings& settings,
                          Voting voting)
{
    const auto& [imageSize, area, core, step, isWholeImage] = recorder.tile();
    const auto [width, height] = imageSize;
    const HoughView view = settings[houghViewSetting];
    const opencl::Program marking =
        recorder.program("hough/line_marks.cl", {opencl::sampleDefine(SampleType::Float32),
                                                 {"CHANNELS", std::to_string(input.shape.channels)}});
    const opencl::Buffer<std::uint32_t> map = findPoints(recorder, marking, input);
    if (!settings.scene.regions.empty())
        maskPoints(recorder, marking, map, settings.scene.regions);

    // Rho spans half the diagonal to either side, and peak finding reads a few cells beyond.
    constexpr int spareCells = 12;
    const int rhoCells = voting == Voting::Yes || view == HoughView::Votes
                             ? static_cast<int>(std::hypot(width, height)) + spareCells
                             : 0;
    constexpr std::size_t usualPixelsPerPoint = 4;
    LinePoints found{
        recorder.buffer<PointBlock>(Shape{ceilDiv<int>(width, BlockWidth), ceilDiv<int>(height, BlockHeight)}.pixels()),
        recorder.list<std::uint32_t>(recorder.capacityForOneIn(usualPixelsPerPoint)),
        recorder.filledBuffer(static_cast<std::size_t>(std::max(rhoCells, 1)) * AngleCells, 0), rhoCells, input};
    const opencl::Buffer<Direction> normals = directionTable(recorder, AngleCells, 180);
    const opencl::Program listing = recorder.program("hough/line_votes.cl");
    recorder.launchReduction(listing, "listPoints", tilesOver(listing, core.size()), map, area, core, imageSize,
                             directionTable(recorder, FullTurn, 360), normals, found.votes, rhoCells, found.blocks,
                             recorder.counts(), found.points);
    recorder.endPass();

    if (view == HoughView::Edges) {
        found.shown = recorder.image({area.width(), area.height()}, SampleType::UInt8);
        recorder.launch(marking, "showPoints", marking.plane(area.width(), area.height()), map, area, found.shown);
    } else if (view == HoughView::Votes) {
        found.shown = recorder.image({area.width(), area.height()});
        recorder.launch(listing, "showVotes", listing.plane(area.width(), area.height()), found.votes, rhoCells,
                        normals, imageSize, area, found.shown);
    }
    return found;
}

} // namespace ocellus::ops
