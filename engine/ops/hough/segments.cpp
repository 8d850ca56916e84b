#include "engine/ops/common/channels.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/line_candidates.h"
#include "engine/ops/operation.h"
#include "kernels/hough/edge_constants.h"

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
                                  .defaultValue = 40,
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
    return {static_cast<float>(settings[minLength]), static_cast<float>(settings[maxGap]),
            static_cast<float>(settings[minScore]) - scoreSlack};
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const SegmentSearch search = searchOf(settings);
    const opencl::Program program = recorder.program("hough/line_segments.cl");
    const auto [blocks, points, owners, ranked, shown] =
        findLineCandidates(recorder, input, search.minSupport(), settings[houghViewSetting]);
    const RankedList<Segment> segments(recorder, ranked.info.capacity);
    recorder.launch(program, "cutSegments", program.itemsOver(ranked.info.capacity), blocks, points,
                    recorder.tile().imageSize, owners, nearMissScoreRatio * search.minLength, search.maxGap,
                    nearMissScoreRatio * search.minScore, recorder.counts(), ranked, segments.list, segments.keys);
    recorder.readBack(strongestFirst(recorder, segments), [search, count = maxCountOf(settings, maxCount)](
                                                              std::span<const Segment> found, Detections& detections) {
        detections = splitNearMisses(
            segmentSchema, found, [&](const Segment& segment) { return search.accepts(segment); }, count);
    });
    return shown;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    std::vector<Segment> segments = reference::findSegments(input, searchOf(settings));
    segments.resize(std::min<std::size_t>(segments.size(), maxCountOf(settings, maxCount)));
    return {.detections = {{Table::of<Segment>(segmentSchema, segments)}}};
}

} // namespace

Operation segmentsOperation()
{
    return {{.name = "segments",
             .label = "Segments",
             .summary = "Finds line segments with their end points, strongest first. A thin stroke is one segment.",
             .role = OperationInfo::Role::Detector,
             .settings = {minLength, maxGap, minScore, maxCount, houghViewSetting, channelSetting},
             .schema = &segmentSchema},
            record,
            cpuReference,
            lineCandidatesFootprint};
}

} // namespace ocellus::ops
