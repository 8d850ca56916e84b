#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/courses.h"
#include "engine/ops/operation.h"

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
constexpr Integer most{
    .name = "max", .label = "At most", .range = {1, 100000}, .fallback = 2000, .help = "How many segments to keep"};

SegmentSearch searchOf(const Settings& settings)
{
    return {static_cast<float>(settings[minLength]), static_cast<float>(settings[maxGap]),
            static_cast<float>(settings[minScore])};
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const SegmentSearch search = searchOf(settings);
    const auto [program, blocks, points, owners, ranked] = findCourses(recorder, input, search.leastSupport());
    const RankedList<Segment> segments(recorder, ranked.info.capacity);
    recorder.launch(program, "cutSegments", program.itemsOver(ranked.info.capacity), blocks, points,
                    recorder.tile().picture, owners, search.leastLength, search.longestGap, search.leastScore,
                    recorder.counts(), ranked, segments.list, segments.keys);
    recorder.report(strongestFirst(recorder, segments, settings[most]));
    return input;
}

Expectation expect(const Settings& settings, const Image& input)
{
    std::vector<Segment> segments = reference::findSegments(input, searchOf(settings));
    segments.resize(std::min<std::size_t>(segments.size(), settings[most]));
    return {.findings = {.segments = segments}};
}

} // namespace

Operation segmentsOperation()
{
    return {{.name = "segments",
             .label = "Segments",
             .summary = "Finds straight stretches with their two ends, strongest first. A thin stroke is one segment.",
             .role = OperationInfo::Role::Detector,
             .settings = {minLength, maxGap, minScore, most}},
            record,
            expect,
            coursesFootprint};
}

} // namespace ocellus
