#include "engine/ops/hough/courses.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/filter/convolution.h"
#include "kernels/hough/edge_rules.h"
#include "kernels/hough/line_rules.h"

namespace ocellus {
namespace {

struct Peak {
    std::int32_t rho, angle;
};

Grid tilesOver(const Program& program, Size size)
{
    return program.groups(partsOf(size.width, program.shape("TILE_X")), partsOf(size.height, program.shape("TILE_Y")));
}

Buffer<std::uint32_t> findPoints(Recorder& recorder, const Program& program, const DeviceImage& input)
{
    const auto [width, height] = input.shape.size();
    const DeviceImage smoothed = recorder.image(input.shape);
    const DeviceImage mended = replaceDefects(recorder, input, Defects::Pixels);
    blurPresentPixels(recorder, mended, smoothed, edgeBlur);
    const Buffer<SlopeLevels> slopes = measureSlopes(recorder, smoothed, mended);

    const auto edges = recorder.tileBuffer<std::uint32_t>(input.shape.pixels());
    const auto points = recorder.tileBuffer<std::uint32_t>(input.shape.pixels());

    recorder.launch(program, "markLineEdges",
                    program.plane(partsOf(width, program.shape("LANES")), partsOf(height, program.shape("ROWS"))),
                    smoothed, width, height, slopes, edges, points);
    recorder.launch(program, "mergeFlanks", tilesOver(program, input.shape.size()), edges, width, height,
                    directionTable(recorder, Turn, 360), points);
    return points;
}

} // namespace

Footprint coursesFootprint(const Settings& /*settings*/, Shape /*input*/)
{
    // A point comes from an edge up to half the search away, which looks for its flank the whole search further, and
    // there a crest looks at the ground. The point may be the partner of one in the core.
    return Footprint::around(defectReach(Defects::Pixels) + gaussianReach(edgeBlur) + NearestGround +
                                 GroundSamples / 2 * GroundSpacing + 2 * FlankSearch + PartnerDistance + 1,
                             BlockWidth);
}

Courses findCourses(Recorder& recorder, const DeviceImage& input, float leastLength, HoughView view)
{
    const auto& [picture, area, core, step, isOnly] = recorder.tile();
    const auto [width, height] = picture;
    const Program marking = recorder.program(
        "hough/line_marks.cl", {sampleDefine(SampleType::Float32), {"CHANNELS", std::to_string(input.shape.channels)}});
    const Buffer<std::uint32_t> map = findPoints(recorder, marking, input);

    constexpr std::size_t usualPixelsPerPoint = 4;
    const auto blocks =
        recorder.buffer<PointBlock>(Shape{partsOf<int>(width, BlockWidth), partsOf<int>(height, BlockHeight)}.pixels());
    const auto points = recorder.list<std::uint32_t>(recorder.oneIn(usualPixelsPerPoint));

    // Rho reaches half the diagonal to either side, and peaks look at a few cells beyond.
    constexpr int spareCells = 12;
    const int rhoCells = static_cast<int>(std::hypot(width, height)) + spareCells;
    const std::size_t cells = static_cast<std::size_t>(rhoCells) * AngleCells;
    const Buffer<Direction> normals = directionTable(recorder, AngleCells, 180);
    const auto votes = recorder.filled(cells, 0);
    const auto peaks = recorder.list<Peak>(cells / 16);
    const Program voting = recorder.program("hough/line_votes.cl");
    recorder.survey(voting, "voteForLines", tilesOver(voting, core.size()), map, area, core, picture,
                    directionTable(recorder, Turn, 360), normals, votes, rhoCells, blocks, recorder.counts(), points);
    recorder.endPass();
    recorder.launch(voting, "findLinePeaks", voting.plane(rhoCells, AngleCells), votes, rhoCells, leastLength,
                    recorder.counts(), peaks);

    const Program fitting = recorder.program("hough/line_fit.cl#many");
    constexpr std::size_t usualCount = 128;
    const RankedList<LineCandidate> courses(recorder, usualCount);
    recorder.launch(fitting, "fitCourses", fitting.groupsOver(peaks.info.capacity), blocks, points.items, picture,
                    normals, leastLength, recorder.counts(), peaks, courses.list, courses.keys);
    const DeviceList<LineCandidate> ranked = strongestFirst(recorder, courses);

    const auto owners = recorder.filled(points.info.capacity, std::numeric_limits<std::uint32_t>::max());
    const Program claiming = recorder.program("hough/line_fit.cl");
    recorder.launch(claiming, "claimPoints", claiming.groupsOver(ranked.info.capacity), blocks, points.items, picture,
                    recorder.counts(), ranked, owners);
    DeviceImage shown = input;

    if (view == HoughView::Edges) {
        shown = recorder.image({area.width(), area.height()}, SampleType::UInt8);
        recorder.launch(marking, "showPoints", marking.plane(area.width(), area.height()), map, area, shown);
    } else if (view == HoughView::Votes) {
        shown = recorder.image({area.width(), area.height()});
        recorder.launch(voting, "showVotes", voting.plane(area.width(), area.height()), votes, rhoCells, normals,
                        picture, area, shown);
    }
    return {blocks, points.items, owners, ranked, shown};
}

} // namespace ocellus
