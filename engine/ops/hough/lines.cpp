#include "engine/ops/common/channels.h"
#include "engine/ops/common/max_count.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/hough/line_candidates.h"
#include "engine/ops/operation.h"
#include "kernels/hough/edge_constants.h"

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

float minLengthOf(const Settings& settings, Size shape)
{
    return static_cast<float>(settings[minScore]) * diagonalOf(shape);
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const float minLength = nearMissScoreRatio * minLengthOf(settings, recorder.tile().imageSize);
    const opencl::Program program = recorder.program("hough/line_fit.cl");
    const auto [blocks, points, owners, ranked, shown] =
        findLineCandidates(recorder, input, minLength, settings[houghViewSetting]);
    const RankedList<Line> lines(recorder, ranked.info.capacity);
    recorder.launch(program, "finaliseLines", program.groupsOver(ranked.info.capacity), blocks, points,
                    recorder.tile().imageSize, owners, minLength, diagonalOf(recorder.tile().imageSize),
                    recorder.counts(), ranked, lines.list, lines.keys);
    recorder.readBack(
        strongestFirst(recorder, lines, maxCountOf(settings, maxCount)),
        [threshold = static_cast<float>(settings[minScore])](std::span<const Line> found, Detections& detections) {
            detections = splitNearMisses(
                lineSchema, found, [threshold](const Line& line) { return line.score >= threshold; }, found.size());
        });
    return shown;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    std::vector<Line> lines = reference::findLines(input, minLengthOf(settings, input.shape().size()));
    lines.resize(std::min<std::size_t>(lines.size(), maxCountOf(settings, maxCount)));
    return {.detections = {{Table::of<Line>(lineSchema, lines)}}};
}

} // namespace

Operation linesOperation()
{
    return {{.name = "lines",
             .label = "Lines",
             .summary = "Finds straight lines across the image, strongest first. A thin stroke is one line.",
             .role = OperationInfo::Role::Detector,
             .settings = {minScore, maxCount, houghViewSetting, channelSetting},
             .schema = &lineSchema},
            record,
            cpuReference,
            lineCandidatesFootprint};
}

} // namespace ocellus::ops
