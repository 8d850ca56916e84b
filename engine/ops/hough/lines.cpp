#include "engine/ops/common/max_count.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/courses.h"
#include "engine/ops/operation.h"
#include "kernels/hough/edge_rules.h"

#include <cmath>

namespace ocellus {
namespace {

constexpr Real minScore{.name = "min-score",
                        .label = "Least score",
                        .range = {0.001, 1},
                        .fallback = 0.1,
                        .help = "How much of a line must be there, as a share of the picture's diagonal"};
constexpr Automatic most = maxCountSetting(100000, 200, "How many lines to keep; all when automatic");

float diagonalOf(Size shape)
{
    return static_cast<float>(std::hypot(shape.width, shape.height));
}

float leastLengthOf(const Settings& settings, Size shape)
{
    return static_cast<float>(settings[minScore]) * diagonalOf(shape);
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const float leastLength = nearMissShare * leastLengthOf(settings, recorder.tile().picture);
    const Program program = recorder.program("hough/line_fit.cl");
    const auto [blocks, points, owners, ranked, shown] =
        findCourses(recorder, input, leastLength, settings[houghViewSetting]);
    const RankedList<Line> lines(recorder, ranked.info.capacity);
    recorder.launch(program, "judgeLines", program.groupsOver(ranked.info.capacity), blocks, points,
                    recorder.tile().picture, owners, leastLength, diagonalOf(recorder.tile().picture),
                    recorder.counts(), ranked, lines.list, lines.keys);
    recorder.report(strongestFirst(recorder, lines, maxCountOf(settings, most)),
                    [least = static_cast<float>(settings[minScore])](std::span<const Line> found, Findings& findings) {
                        sift(
                            found, [least](const Line& line) { return line.score >= least; }, found.size(), findings);
                    });
    return shown;
}

Expectation expect(const Settings& settings, const Image& input)
{
    std::vector<Line> lines = reference::findLines(input, leastLengthOf(settings, input.shape().size()));
    lines.resize(std::min<std::size_t>(lines.size(), maxCountOf(settings, most)));
    return {.findings = {.lines = lines}};
}

} // namespace

Operation linesOperation()
{
    return {{.name = "lines",
             .label = "Lines",
             .summary = "Finds straight lines across the picture, strongest first. A thin stroke is one line.",
             .role = OperationInfo::Role::Detector,
             .settings = {minScore, most, houghViewSetting}},
            record,
            expect,
            coursesFootprint};
}

} // namespace ocellus
