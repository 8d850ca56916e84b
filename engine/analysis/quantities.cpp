#include "engine/analysis/quantities.h"

#include <cmath>
#include <numbers>

namespace ocellus::analysis {
namespace {

using Number = std::optional<double>;

template <typename Detection, typename Measure>
Quantity measured(std::string_view name, Dimension dimension, Measure measure)
{
    return {name, dimension, [measure](const FrameResult& result, std::size_t index, const UnitScale& scale) -> Number {
                return measure((result.detections.*Schema<Detection>::list)->at(index), scale);
            }};
}

template <typename Read>
Quantity attribute(std::string_view name, Dimension dimension, Read read)
{
    return {name, dimension, [read](const FrameResult& result, std::size_t index, const UnitScale& scale) -> Number {
                return read(result.measurements.attributesOf(index), scale);
            }};
}

template <typename Detection>
std::vector<Quantity> fieldsOf(std::initializer_list<Quantity> more = {})
{
    std::vector<Quantity> quantities;
    for (const Field<Detection>& field : Schema<Detection>::fields) {
        const bool isX = field.name.starts_with('x');
        const bool isY = field.name.starts_with('y');
        const bool isLength = isX || isY || field.name == "radius" || field.name == "rho" || field.name == "size";
        const Dimension plain = field.name == "inliers" ? Dimension::Count : Dimension::None;
        quantities.push_back(measured<Detection>(field.name, isLength ? Dimension::Length : plain,
                                                 [=](const Detection& detection, const UnitScale& scale) {
                                                     const double value = detection.*field.member;
                                                     if (isX || isY)
                                                         return value * (isX ? scale.x : scale.y);
                                                     return isLength ? scale.length(value) : value;
                                                 }));
    }
    quantities.insert(quantities.end(), more);
    return quantities;
}

Number speedOf(const CircleAttributes& attributes, const UnitScale& scale)
{
    if (!attributes.displacement || (scale.isTimed && attributes.displacement->seconds <= 0))
        return std::nullopt;
    return scale.length(attributes.displacement->x, attributes.displacement->y) /
           (scale.isTimed ? attributes.displacement->seconds : 1);
}

/// A segment has no direction, so its angle is from 0 up to 180.
double angleOf(const Segment& segment, const UnitScale& scale)
{
    const double turn = std::atan2((segment.y2 - segment.y1) * scale.y, (segment.x2 - segment.x1) * scale.x);
    return std::fmod(turn * 180 / std::numbers::pi + 180, 180);
}

constexpr std::size_t trackingQuantityCount = 2;

std::vector<Quantity> circleQuantities()
{
    using enum Dimension;
    return fieldsOf<Circle>(
        {measured<Circle>("diameter", Length,
                          [](const Circle& circle, const UnitScale& scale) { return 2 * scale.length(circle.radius); }),
         measured<Circle>("area", Area,
                          [](const Circle& circle, const UnitScale& scale) {
                              return std::numbers::pi * std::pow(scale.length(circle.radius), 2);
                          }),
         attribute(
             "brightness", None,
             [](const CircleAttributes& attributes, const UnitScale& /*scale*/) { return attributes.brightness; }),
         attribute("manual", Count,
                   [](const CircleAttributes& attributes, const UnitScale& /*scale*/) {
                       return attributes.isManual ? 1 : 0;
                   }),
         attribute("track", Count,
                   [](const CircleAttributes& attributes, const UnitScale& /*scale*/) {
                       return attributes.track > 0 ? Number(attributes.track) : std::nullopt;
                   }),
         attribute("speed", Speed, speedOf)});
}

std::vector<Quantity> segmentQuantities()
{
    const auto lengthOf = [](const Segment& segment, const UnitScale& scale) {
        return scale.length(segment.x2 - segment.x1, segment.y2 - segment.y1);
    };
    return fieldsOf<Segment>({measured<Segment>("length", Dimension::Length, lengthOf),
                              measured<Segment>("angle", Dimension::None, angleOf)});
}

} // namespace

std::span<const Quantity> quantitiesOf(Layer kind, bool isTracked)
{
    static const std::array byLayer{circleQuantities(), fieldsOf<Line>(), segmentQuantities(), fieldsOf<Keypoint>(),
                                    fieldsOf<ObjectMatch>()};
    const std::span all(byLayer.at(static_cast<std::size_t>(kind)));
    return kind == Layer::Circles && !isTracked ? all.first(all.size() - trackingQuantityCount) : all;
}

const Quantity* findQuantity(Layer kind, std::string_view name)
{
    const std::span<const Quantity> all = quantitiesOf(kind, true);
    const auto found = std::ranges::find(all, name, &Quantity::name);
    return found == all.end() ? nullptr : &*found;
}

std::optional<Layer> sizedKindOf(const Detections& detections)
{
    if (detections.circles)
        return Layer::Circles;
    return detections.segments ? std::optional(Layer::Segments) : std::nullopt;
}

const Quantity& sizeQuantityOf(Layer kind)
{
    return *findQuantity(kind, kind == Layer::Circles ? "diameter" : "length");
}

std::vector<double> sizesOf(const FrameResult& result, Layer kind)
{
    const Quantity& size = sizeQuantityOf(kind);
    const UnitScale scale = UnitScale::of(result);
    std::vector<double> sizes(kind == Layer::Circles ? result.detections.circles->size()
                                                     : result.detections.segments->size());
    for (std::size_t i = 0; i < sizes.size(); ++i)
        sizes[i] = size.of(result, i, scale).value_or(0);
    return sizes;
}

} // namespace ocellus::analysis
