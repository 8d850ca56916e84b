#include "engine/ops/common/channels.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/angle_range.h"
#include "engine/ops/hough/segment_search.h"
#include "engine/ops/operation.h"
#include "kernels/hough/edge_constants.h"
#include "kernels/hough/line_constants.h"

namespace ocellus::ops {
namespace {

/// The score is the fraction of the length that has edge support.
constexpr std::array segmentFields{Field{"x1", Role::X, Dimension::Length}, Field{"y1", Role::Y, Dimension::Length},
                                   Field{"x2", Role::X, Dimension::Length}, Field{"y2", Role::Y, Dimension::Length},
                                   Field{.name = "score", .role = Role::Score, .tolerance = {{.absolute = 0.04F}}}};
constexpr Schema segmentSchema{{"segments", "segment", 0xF0E442}, ShapeKind::Segment, segmentFields};

constexpr RealParameter minLength{.name = "min-length",
                                  .label = "Min length",
                                  .range = {16, 10000},
                                  .defaultValue = 20,
                                  .unit = "px",
                                  .help = "The shortest segment to keep"};
constexpr RealParameter maxGap{.name = "max-gap",
                               .label = "Max gap",
                               .range = {0, 1000},
                               .defaultValue = 20,
                               .unit = "px",
                               .help = "The longest break that a segment may bridge"};
constexpr RealParameter minScore{.name = "min-score",
                                 .label = "Min score",
                                 .range = {0, 1},
                                 .defaultValue = 0.5,
                                 .help = "The fraction of the segment that must be visible"};
constexpr AutoParameter maxCount = maxCountSetting(100000, 2000, "How many segments to keep; all when automatic");

SegmentSearch searchOf(const Settings& settings)
{
    return {nearMissScoreRatio * static_cast<float>(settings[minLength]), static_cast<float>(settings[maxGap]),
            nearMissScoreRatio * static_cast<float>(settings[minScore]) - scoreSlack};
}

Detections detectionsOf(std::span<const Segment> found, const Settings& settings)
{
    std::vector<Segment> wanted(found.begin(), found.end());
    if (settings.has(minAngleSetting.name) || settings.has(maxAngleSetting.name))
        std::erase_if(wanted,
                      [&](const Segment& any) { return !isInAngleRange(settings, any.x2 - any.x1, any.y2 - any.y1); });
    const auto passes = [length = settings[minLength],
                         score = settings[minScore] - scoreSlack](const Segment& segment) {
        return segment.score >= score && std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1) >= length;
    };
    return splitNearMisses<Segment>(segmentSchema, wanted, passes, maxCountOf(settings, maxCount));
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const auto [shortest, longestGap, lowestScore] = searchOf(settings);
    const Size size = recorder.tile().imageSize;
    const LinePoints found = findLinePoints(recorder, input, settings, Voting::No);
    const opencl::Program program = recorder.program("hough/segment_ends.cl");
    const auto launch = [&](std::string_view kernel, const opencl::Grid& grid, const auto&... arguments) {
        recorder.launch(program, kernel, grid, found.blocks, found.points.items, size, arguments...);
    };

    constexpr std::size_t usualPixelsPerSeed = 128;
    constexpr std::size_t usualCount = 2048;
    const auto seeds = recorder.list<SegmentSeed>(recorder.capacityForOneIn(usualPixelsPerSeed));
    const auto grown = recorder.list<GrownSegment>(seeds.info.capacity);
    const auto owners = recorder.filledBuffer(found.points.info.capacity, 0);
    const RankedList<Segment> segments(recorder, usualCount);
    launch("findSeeds", program.itemsOver(Shape{size.width, size.height}.pixels() / BlockWidth / BlockHeight + 1),
           directionTable(recorder, FullTurn, 360), recorder.counts(), seeds);
    launch("growSegments", program.groupsOver(seeds.info.capacity), shortest, longestGap, recorder.counts(), seeds,
           grown);
    launch("claimSegmentPoints", program.groupsOver(grown.info.capacity), recorder.counts(), grown, owners);
    launch("trimSegments", program.groupsOver(grown.info.capacity), owners, shortest, lowestScore, recorder.counts(),
           grown, segments.list, segments.keys);
    recorder.readBack(
        strongestFirst(recorder, segments),
        [settings](std::span<const Segment> all, Detections& detections) { detections = detectionsOf(all, settings); });
    return found.shown;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    return {.detections = detectionsOf(reference::findSegments(input, searchOf(settings)), settings)};
}

} // namespace

Operation segmentsOperation()
{
    return {
        .info = {.name = "segments",
                 .label = "Segments",
                 .summary = "Finds line segments with their end points, strongest first. A thin stroke is one segment.",
                 .role = OperationInfo::Role::Detector,
                 .settings = {minLength, maxGap, minScore, minAngleSetting, maxAngleSetting, maxCount, houghViewSetting,
                              channelSetting},
                 .schema = &segmentSchema},
        .record = record,
        .reference = cpuReference,
        .footprint = linePointsFootprint,
        .usesPixelAspect = true};
}

} // namespace ocellus::ops
