#include "engine/ops/common/channels.h"
#include "engine/ops/rims/overlap.h"
#include "engine/ops/rims/round_detector.h"

namespace ocellus::ops {
namespace {

/// The score is the fraction of the circumference that has edge support.
constexpr std::array circleFields{fields::x, fields::y, Field{"radius", Role::Radius, Dimension::Length},
                                  Field{.name = "score", .role = Role::Score, .tolerance = {{.absolute = 0.04F}}}};
constexpr Schema circleSchema{{"circles", "circle", 0xE69F00}, ShapeKind::Circle, circleFields};

constexpr RealParameter maxOverlap{
    .name = "max-overlap",
    .label = "Max overlap",
    .range = {0, 1},
    .defaultValue = 1,
    .help = "How much of the smaller of two circles the other may cover; 1 allows one inside another"};

Table tableOf(const Settings& settings, std::span<const Ellipse> outlines)
{
    std::vector<Circle> circles(outlines.size());
    std::ranges::transform(outlines, circles.begin(), &Ellipse::asCircle);
    dropOverlapping(circles, settings[maxOverlap]);
    return Table::of<Circle>(circleSchema, circles);
}

constexpr RoundDetector circleDetector{&circleSchema, tableOf};

} // namespace

Operation circlesOperation()
{
    using namespace round_settings;
    return roundOperation<circleDetector>(
        {.name = "circles",
         .label = "Circles",
         .summary = "Finds round objects to a fraction of a pixel, one circle each. The score is the visible fraction "
                    "of the rim.",
         .settings = {minRadius, maxRadius, minScore, rims, polarity, maxOverlap, houghViewSetting, channelSetting}});
}

} // namespace ocellus::ops
