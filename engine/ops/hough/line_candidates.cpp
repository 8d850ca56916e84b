#include "engine/ops/hough/line_candidates.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/ranking.h"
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

} // namespace

Footprint lineCandidatesFootprint(const Settings& /*settings*/, Shape /*input*/)
{
    // A point may come from an edge half a stroke search away. That edge looks a full search further for its opposite
    // edge, where a ridge probes the background. The point may also be the partner of one in the core.
    return Footprint::around(defectHalo(Defects::Pixels) + gaussianRadius(edgeSigma) + FirstProbeDistance +
                                 BackgroundProbes / 2 * ProbeSpacing + 2 * StrokeSearchSteps + PartnerDistance + 1,
                             BlockWidth);
}

LineCandidates findLineCandidates(opencl::Recorder& recorder, const opencl::DeviceImage& input, float minLength,
                                  HoughView view)
{
    const auto& [imageSize, area, core, step, isWholeImage] = recorder.tile();
    const auto [width, height] = imageSize;
    const opencl::Program marking =
        recorder.program("hough/line_marks.cl", {opencl::sampleDefine(SampleType::Float32),
                                                 {"CHANNELS", std::to_string(input.shape.channels)}});
    const opencl::Buffer<std::uint32_t> map = findPoints(recorder, marking, input);

    constexpr std::size_t usualPixelsPerPoint = 4;
    const auto blocks =
        recorder.buffer<PointBlock>(Shape{ceilDiv<int>(width, BlockWidth), ceilDiv<int>(height, BlockHeight)}.pixels());
    const auto points = recorder.list<std::uint32_t>(recorder.capacityForOneIn(usualPixelsPerPoint));

    // Rho spans half the diagonal to either side, and peak finding reads a few cells beyond.
    constexpr int spareCells = 12;
    const int rhoCells = static_cast<int>(std::hypot(width, height)) + spareCells;
    const std::size_t cells = static_cast<std::size_t>(rhoCells) * AngleCells;
    const opencl::Buffer<Direction> normals = directionTable(recorder, AngleCells, 180);
    const auto votes = recorder.filledBuffer(cells, 0);
    const auto peaks = recorder.list<Peak>(cells / 16);
    const opencl::Program voting = recorder.program("hough/line_votes.cl");
    recorder.launchReduction(voting, "voteForLines", tilesOver(voting, core.size()), map, area, core, imageSize,
                             directionTable(recorder, FullTurn, 360), normals, votes, rhoCells, blocks,
                             recorder.counts(), points);
    recorder.endPass();
    recorder.launch(voting, "findLinePeaks", voting.plane(rhoCells, AngleCells), votes, rhoCells, minLength,
                    recorder.counts(), peaks);

    const opencl::Program fitting = recorder.program("hough/line_fit.cl#many");
    constexpr std::size_t usualCount = 128;
    const RankedList<LineCandidate> candidates(recorder, usualCount);
    recorder.launch(fitting, "fitLineCandidates", fitting.groupsOver(peaks.info.capacity), blocks, points.items,
                    imageSize, normals, minLength, recorder.counts(), peaks, candidates.list, candidates.keys);
    const opencl::AppendBuffer<LineCandidate> ranked = strongestFirst(recorder, candidates);

    const auto owners = recorder.filledBuffer(points.info.capacity, std::numeric_limits<std::uint32_t>::max());
    const opencl::Program claiming = recorder.program("hough/line_fit.cl");
    recorder.launch(claiming, "claimPoints", claiming.groupsOver(ranked.info.capacity), blocks, points.items, imageSize,
                    recorder.counts(), ranked, owners);
    opencl::DeviceImage shown = input;

    if (view == HoughView::Edges) {
        shown = recorder.image({area.width(), area.height()}, SampleType::UInt8);
        recorder.launch(marking, "showPoints", marking.plane(area.width(), area.height()), map, area, shown);
    } else if (view == HoughView::Votes) {
        shown = recorder.image({area.width(), area.height()});
        recorder.launch(voting, "showVotes", voting.plane(area.width(), area.height()), votes, rhoCells, normals,
                        imageSize, area, shown);
    }
    return {blocks, points.items, owners, ranked, shown};
}

} // namespace ocellus::ops
