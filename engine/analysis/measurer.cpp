#include "engine/analysis/measurer.h"

#include "engine/analysis/brightness.h"
#include "engine/analysis/regions.h"

#include <utility>

namespace ocellus::analysis {
namespace {

/// A line has no single position, so it is always kept.
template <typename Detection>
bool liesIn(std::span<const Region> regions, const Detection& detection)
{
    if constexpr (std::is_same_v<Detection, Line>)
        return true;
    else if constexpr (std::is_same_v<Detection, Segment>)
        return isInRoi(regions, {(detection.x1 + detection.x2) / 2, (detection.y1 + detection.y2) / 2});
    else
        return isInRoi(regions, {detection.x, detection.y});
}

/// Circles are filtered elsewhere, since their attributes must stay aligned with them.
void keepWithin(std::span<const Region> regions, Detections& detections)
{
    auto& [length, values] = detections.descriptors;
    std::vector<float> kept;
    for (std::size_t i = 0; length > 0 && i < detections.keypoints->size(); ++i) {
        if (liesIn(regions, (*detections.keypoints)[i]))
            std::ranges::copy(std::span(values).subspan(i * length, length), std::back_inserter(kept));
    }
    values = std::move(kept);
    const auto isOutside = [&](const auto& detection) { return !liesIn(regions, detection); };
    detections.forEachList([&]<typename Detection>(std::vector<Detection>& list) {
        if constexpr (!std::is_same_v<Detection, Circle>)
            std::erase_if(list, isOutside);
    });
    std::erase_if(detections.nearMisses, [&](const auto& miss) { return std::visit(isOutside, miss); });
}

} // namespace

Measurer::Measurer(MeasurementSettings measurementSettings, Method method)
    : measurementSettings_(std::move(measurementSettings)), method_(std::move(method))
{
    if (method_.tracking)
        tracker_.emplace(*method_.tracking);
}

FrameResult Measurer::measure(FrameResult result)
{
    result = measureWithoutTracking(std::move(result));
    track(result);
    return result;
}

void Measurer::track(FrameResult& result)
{
    if (tracker_)
        tracker_->link(result, searchAreaOf(result.frame));
}

FrameResult Measurer::measureWithoutTracking(FrameResult result) const
{
    calibrate(result);
    result.measurements.regions = measurementSettings_.regions;
    result.measurements.isTracked = tracker_.has_value();
    if (result.detections.circles) {
        result.measurements.circles.resize(result.detections.circles->size());
        applyCorrections(measurementSettings_.corrections, result);
        filterCircles(result);
    }
    if (!measurementSettings_.regions.empty())
        keepWithin(measurementSettings_.regions, result.detections);
    prepare(result);
    return result;
}

void Measurer::prepare(FrameResult& result) const
{
    if (method_.keepsCoordinates)
        measureBrightness(result);
}

void Measurer::calibrate(FrameResult& result) const
{
    Frame& frame = result.frame;
    result.measurements.unit = measurementSettings_.outputUnit();
    if (measurementSettings_.frameRate) {
        frame.time =
            static_cast<double>(frame.origin.position + frame.origin.droppedBefore) / *measurementSettings_.frameRate;
        frame.rate = measurementSettings_.frameRate;
    }
}

Box Measurer::searchAreaOf(const Frame& frame) const
{
    const Box searched = method_.searchAreaOf(frame.image.shape().size());
    return boundsOf(measurementSettings_.regions).value_or(searched).intersected(searched);
}

void Measurer::filterCircles(FrameResult& result) const
{
    const Box view = searchAreaOf(result.frame);
    const std::vector<Circle> circles = std::exchange(*result.detections.circles, {});
    const std::vector<CircleAttributes> attributes = std::exchange(result.measurements.circles, {});
    for (std::size_t i = 0; i < circles.size(); ++i) {
        const Circle& circle = circles[i];
        if (!liesIn(measurementSettings_.regions, circle))
            continue;
        if (circle.score < measurementSettings_.scoreLimit ||
            (measurementSettings_.excludesOnEdges && touchesEdge(circle, view, measurementSettings_.regions))) {
            result.detections.nearMisses.emplace_back(circle);
        } else {
            result.detections.circles->push_back(circle);
            result.measurements.circles.push_back(attributes[i]);
        }
    }
}

} // namespace ocellus::analysis
