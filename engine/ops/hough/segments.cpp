#include "engine/ops/common/max_count.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/courses.h"
#include "engine/ops/operation.h"
#include "kernels/hough/edge_rules.h"

namespace ocellus {
namespace {

constexpr Real minLength{.name = "min-length",
                         .label = "Least length",
                         .range = {16, 10000},
                         .fallback = 40,
                         .unit = "px",
                         .help = "The shortest segment to keep"};
constexpr Real maxGap{.name = "max-gap",
                      .label = "Longest gap",
                      .range = {0, 1000},
                      .fallback = 20,
                      .unit = "px",
                      .help = "The longest break that a segment may bridge"};
constexpr Real minScore{.name = "min-score",
                        .label = "Least score",
                        .range = {0, 1},
                        .fallback = 0.5,
                        .help = "How much of the stretch between the ends must be there"};
constexpr Automatic most = maxCountSetting(100000, 2000, "How many segments to keep; all when automatic");

SegmentSearch searchOf(const Settings& settings)
{
    return {static_cast<float>(settings[minLength]), static_cast<float>(settings[maxGap]),
            static_cast<float>(settings[minScore]) - scoreSlack};
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const SegmentSearch search = searchOf(settings);
    const Program program = recorder.program("hough/line_segments.cl");
    const auto [blocks, points, owners, ranked, shown] =
        findCourses(recorder, input, search.leastSupport(), settings[houghViewSetting]);
    const RankedList<Segment> segments(recorder, ranked.info.capacity);
    recorder.launch(program, "cutSegments", program.itemsOver(ranked.info.capacity), blocks, points,
                    recorder.tile().picture, owners, nearMissShare * search.leastLength, search.longestGap,
                    nearMissShare * search.leastScore, recorder.counts(), ranked, segments.list, segments.keys);
    recorder.report(strongestFirst(recorder, segments),
                    [search, count = maxCountOf(settings, most)](std::span<const Segment> found, Findings& findings) {
                        sift(
                            found, [&](const Segment& segment) { return search.accepts(segment); }, count, findings);
                    });
    return shown;
}

Expectation expect(const Settings& settings, const Image& input)
{
    std::vector<Segment> segments = reference::findSegments(input, searchOf(settings));
    segments.resize(std::min<std::size_t>(segments.size(), maxCountOf(settings, most)));
    return {.findings = {.segments = segments}};
}

} // namespace

Operation segmentsOperation()
{
    return {{.name = "segments",
             .label = "Segments",
             .summary = "Finds straight stretches with their two ends, strongest first. A thin stroke is one segment.",
             .role = OperationInfo::Role::Detector,
             .settings = {minLength, maxGap, minScore, most, houghViewSetting}},
            record,
            expect,
            coursesFootprint};
}

} // namespace ocellus
