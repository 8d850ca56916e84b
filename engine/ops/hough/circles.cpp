#include "engine/ops/common/channels.h"
#include "engine/ops/common/defects.h"
#include "engine/ops/common/near_misses.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/hough/circle_finder.h"
#include "engine/ops/hough/circle_search.h"
#include "engine/ops/hough/overlap.h"
#include "engine/ops/operation.h"
#include "kernels/hough/circle_constants.h"
#include "kernels/hough/edge_constants.h"

namespace ocellus::ops {
namespace {

/// The score is the fraction of the circumference that has edge support.
constexpr std::array circleFields{fields::x, fields::y, Field{"radius", Role::Radius, Dimension::Length},
                                  Field{.name = "score", .role = Role::Score, .tolerance = {{.absolute = 0.04F}}}};
constexpr Schema circleSchema{{"circles", "circle", 0xE69F00}, ShapeKind::Circle, circleFields};

constexpr AutoParameter minRadius{.name = "min-radius",
                                  .label = "Min radius",
                                  .range = {2, 10000},
                                  .initialValue = 8,
                                  .unit = "px",
                                  .help = "The smallest circle to look for; 8 px when automatic"};
constexpr AutoParameter maxRadius{.name = "max-radius",
                                  .label = "Max radius",
                                  .range = {2, 10000},
                                  .initialValue = 100,
                                  .unit = "px",
                                  .help = "The largest circle to look for; half the image when automatic"};
constexpr RealParameter minScore{.name = "min-score",
                                 .label = "Min score",
                                 .range = {0.1, 1},
                                 .defaultValue = 0.4,
                                 .help = "The fraction of the rim that must be visible"};
constexpr std::array<std::string_view, 3> polarityNames{"either", "bright", "dark"};
constexpr ChoiceParameter<Polarity> polarity{.name = "polarity",
                                             .label = "Brightness",
                                             .options = polarityNames,
                                             .defaultValue = Polarity::Either,
                                             .help = "Whether circles are brighter or darker than their background"};

constexpr RealParameter maxOverlap{
    .name = "max-overlap",
    .label = "Max overlap",
    .range = {0, 1},
    .defaultValue = 1,
    .help = "How much of the smaller of two circles the other may cover; 1 allows one inside another"};

CircleSearch searchOf(const Settings& settings, Size shape)
{
    const double smallest = settings[minRadius].value_or(
        std::min(minRadius.initialValue, settings[maxRadius].value_or(maxRadius.initialValue) / 2));
    const double largest =
        settings[maxRadius].value_or(std::max(2 * smallest, std::min(shape.width, shape.height) / 2.0));
    // Allows for fitting error, so that a circle with exactly the min or max radius is kept.
    constexpr double slack = 0.25;
    return {static_cast<float>(smallest - slack), static_cast<float>(largest + slack),
            static_cast<float>(settings[minScore]) - scoreSlack, settings[polarity]};
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const CircleSearch search = searchOf(settings, recorder.tile().imageSize);
    const FoundCircles found = findCircles(recorder, input, search, settings[houghViewSetting]);
    recorder.readBack(found.circles, [search, overlap = settings[maxOverlap]](std::span<const Circle> circles,
                                                                              Detections& detections) {
        detections = splitNearMisses(
            circleSchema, circles, [&](const Circle& circle) { return circle.score >= search.minScore; },
            circles.size());
        std::vector<Circle> kept = detections.tables.front().shapesAs<Circle>();
        dropOverlapping(kept, overlap);
        detections.tables.front() = Table::of<Circle>(circleSchema, kept);
    });
    return found.shown;
}

Footprint footprint(const Settings& settings, Shape input)
{
    const auto levels = static_cast<int>(pyramidFor(searchOf(settings, input.size()), input.size(), {}).size());
    const int coarsestTiled = std::min<int>(levels, TiledLevels) - 1;
    constexpr int downsampleRadius = 3;
    return Footprint::around(defectHalo(Defects::PixelsAndLines) + gaussianRadius(edgeSigma) +
                                 ((HypothesisHalo + downsampleRadius) << coarsestTiled),
                             1 << TiledLevels);
}

/// A circle whose centre is inside a region may have most of its rim outside. An automatic radius is unbounded.
int regionMargin(const Settings& settings)
{
    constexpr double rimMargin = 16; // The fit looks a little beyond the rim, and further on a coarse level.
    return static_cast<int>(settings[maxRadius] ? 2 * *settings[maxRadius] + rimMargin : maxSide);
}

ReferenceResult cpuReference(const Settings& settings, const Image& input)
{
    std::vector<Circle> circles = reference::findCircles(input, searchOf(settings, input.shape().size()));
    dropOverlapping(circles, settings[maxOverlap]);
    return {.detections = {{Table::of<Circle>(circleSchema, circles)}}};
}

} // namespace

Operation circlesOperation()
{
    return {
        .info = {.name = "circles",
                 .label = "Circles",
                 .summary = "Finds circles to a fraction of a pixel. The score is the visible fraction of the rim.",
                 .role = OperationInfo::Role::Detector,
                 .settings = {minRadius, maxRadius, minScore, polarity, maxOverlap, houghViewSetting, channelSetting},
                 .validate = [](const Settings& settings) { checkOrder(settings, minRadius, maxRadius); },
                 .schema = &circleSchema},
        .record = record,
        .reference = cpuReference,
        .footprint = footprint,
        .regionMargin = regionMargin};
}

} // namespace ocellus::ops
