#include "engine/ops/common/channels.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/angle_range.h"
#include "engine/ops/hough/line_points.h"
#include "engine/ops/hough/line_search.h"
#include "engine/ops/operation.h"
#include "kernels/hough/edge_constants.h"
#include "kernels/hough/line_constants.h"

#include <cmath>

namespace ocellus::ops {
namespace {

/// The score is the length with edge support, as a fraction of the image's diagonal.
constexpr std::array lineFields{Field{"rho", Role::Rho, Dimension::Length}, Field{"theta", Role::Angle},
                                Field{.name = "score", .role = Role::Score, .tolerance = {{.relative = 0.04F}}}};
constexpr Schema lineSchema{{"lines", "line", 0x56B4E9}, ShapeKind::Line, lineFields, "x cos θ + y sin θ = rho"};

constexpr RealParameter minScore{
    .name = "min-score",
    .label = "Min score",
    .range = {0.001, 1},
    .defaultValue = 0.1,
    .help = "The length of a line that must be visible, as a fraction of the image's diagonal"};
constexpr AutoParameter maxCount = maxCountSetting(100000, 200, "How many lines to keep; all when automatic");

float diagonalOf(Size shape)
{
    return static_cast<float>(std::hypot(shape.width, shape.height));
}

/// Low enough for near misses.
float minLengthOf(const Settings& settings, Size shape)
{
    return nearMissScoreRatio * static_cast<float>(settings[minScore]) * diagonalOf(shape);
}

Detections detectionsOf(std::span<const Line> found, const Settings& settings)
{
    std::vector<Line> wanted;
    std::ranges::copy_if(found, std::back_inserter(wanted), [&](const Line& line) {
        return isInAngleRange(settings, -std::sin(line.theta * degree), std::cos(line.theta * degree));
    });
    return splitNearMisses<Line>(
        lineSchema, wanted,
        [threshold = static_cast<float>(settings[minScore])](const Line& line) { return line.score >= threshold; },
        maxCountOf(settings, maxCount));
}

/// Fits the accumulator's peaks to the points. Strongest first.
opencl::AppendBuffer<LineCandidate> findCandidates(opencl::Recorder& recorder, const LinePoints& found, float minLength)
{
    const auto peaks = recorder.list<Peak>(static_cast<std::size_t>(found.rhoCells) * AngleCells / 16);
    const opencl::Program voting = recorder.program("hough/line_votes.cl");
    recorder.launch(voting, "findLinePeaks", voting.plane(found.rhoCells, AngleCells), found.votes, found.rhoCells,
                    minLength, recorder.counts(), peaks);

    const opencl::Program fitting = recorder.program("hough/line_fit.cl#many");
    constexpr std::size_t usualCount = 128;
    const RankedList<LineCandidate> candidates(recorder, usualCount);
    recorder.launch(fitting, "fitLineCandidates", fitting.groupsOver(peaks.info.capacity), found.blocks,
                    found.points.items, recorder.tile().imageSize, directionTable(recorder, AngleCells, 180), minLength,
                    recorder.counts(), peaks, candidates.list, candidates.keys);
    return strongestFirst(recorder, candidates);
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const Size size = recorder.tile().imageSize;
    const float minLength = minLengthOf(settings, size);
    const LinePoints found = findLinePoints(recorder, input, settings, Voting::Yes);
    const opencl::AppendBuffer<LineCandidate> ranked = findCandidates(recorder, found, minLength);

    const opencl::Program program = recorder.program("hough/line_fit.cl");
    const opencl::Grid grid = program.groupsOver(ranked.info.capacity);
    const auto owners = recorder.filledBuffer(found.points.info.capacity, std::numeric_limits<std::uint32_t>::max());
    recorder.launch(program, "claimPoints", grid, found.blocks, found.points.items, size, recorder.counts(), ranked,
                    owners);
    const RankedList<Line> lines(recorder, ranked.info.capacity);
    recorder.launch(program, "finaliseLines", grid, found.blocks, found.points.items, size, owners, minLength,
                    diagonalOf(size), recorder.counts(), ranked, lines.list, lines.keys);
    recorder.readBack(strongestFirst(recorder, lines), [settings](std::span<const Line> all, Detections& detections) {
        detections = detectionsOf(all, settings);
    });
    return found.shown;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    return {.detections = detectionsOf(
                reference::findLines(input, minLengthOf(settings, input.shape().size()), settings.scene.regions),
                settings)};
}

} // namespace

Operation linesOperation()
{
    return {
        .info = {.name = "lines",
                 .label = "Lines",
                 .summary = "Finds straight lines across the image, strongest first. A thin stroke is one line.",
                 .role = OperationInfo::Role::Detector,
                 .settings = {minScore, minAngleSetting, maxAngleSetting, maxCount, houghViewSetting, channelSetting},
                 .schema = &lineSchema},
        .record = record,
        .reference = cpuReference,
        .footprint = linePointsFootprint,
        .usesPixelAspect = true,
        .usesRegions = true};
}

} // namespace ocellus::ops
