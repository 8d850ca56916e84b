#include "engine/measure/measurer.h"

#include "engine/measure/brightness.h"
#include "engine/measure/regions.h"

#include <utility>

namespace ocellus {
namespace {

/// A line is at no one place, so it always counts.
template <typename Finding>
bool liesIn(std::span<const Region> regions, const Finding& finding)
{
    if constexpr (std::is_same_v<Finding, Line>)
        return true;
    else if constexpr (std::is_same_v<Finding, Segment>)
        return counts(regions, {(finding.x1 + finding.x2) / 2, (finding.y1 + finding.y2) / 2});
    else
        return counts(regions, {finding.x, finding.y});
}

/// Circles are left, since their facts must stay beside them.
void keepWithin(std::span<const Region> regions, Findings& findings)
{
    auto& [length, values] = findings.descriptors;
    std::vector<float> kept;
    for (std::size_t i = 0; length > 0 && i < findings.keypoints->size(); ++i) {
        if (liesIn(regions, (*findings.keypoints)[i]))
            std::ranges::copy(std::span(values).subspan(i * length, length), std::back_inserter(kept));
    }
    values = std::move(kept);
    const auto isOutside = [&](const auto& finding) { return !liesIn(regions, finding); };
    findings.forEachList([&]<typename Finding>(std::vector<Finding>& list) {
        if constexpr (!std::is_same_v<Finding, Circle>)
            std::erase_if(list, isOutside);
    });
    std::erase_if(findings.nearMisses, [&](const auto& miss) { return std::visit(isOutside, miss); });
}

} // namespace

Measurer::Measurer(Protocol protocol, Method method) : protocol_(std::move(protocol)), method_(std::move(method))
{
    if (method_.tracking)
        tracker_.emplace(*method_.tracking);
}

FrameResult Measurer::measure(FrameResult result)
{
    result = measureAlone(std::move(result));
    track(result);
    return result;
}

void Measurer::track(FrameResult& result)
{
    if (tracker_)
        tracker_->link(result, viewOf(result.frame));
}

FrameResult Measurer::measureAlone(FrameResult result) const
{
    calibrate(result);
    result.measures.regions = protocol_.regions;
    result.measures.isTracked = tracker_.has_value();
    if (result.findings.circles) {
        result.measures.circles.resize(result.findings.circles->size());
        applyCorrections(protocol_.corrections, result);
        siftCircles(result);
    }
    if (!protocol_.regions.empty())
        keepWithin(protocol_.regions, result.findings);
    prepare(result);
    return result;
}

void Measurer::prepare(FrameResult& result) const
{
    if (method_.keepsPlaces)
        noteBrightness(result);
}

void Measurer::calibrate(FrameResult& result) const
{
    Frame& frame = result.frame;
    result.measures.unit = protocol_.shownUnit();
    if (protocol_.frameRate) {
        frame.time = static_cast<double>(frame.origin.place + frame.origin.droppedBefore) / *protocol_.frameRate;
        frame.rate = protocol_.frameRate;
    }
}

Box Measurer::viewOf(const Frame& frame) const
{
    const Box searched = method_.viewOf(frame.image.shape().size());
    return boundsOf(protocol_.regions).value_or(searched).within(searched);
}

void Measurer::siftCircles(FrameResult& result) const
{
    const Box view = viewOf(result.frame);
    const std::vector<Circle> circles = std::exchange(*result.findings.circles, {});
    const std::vector<CircleFacts> facts = std::exchange(result.measures.circles, {});
    for (std::size_t i = 0; i < circles.size(); ++i) {
        const Circle& circle = circles[i];
        if (!liesIn(protocol_.regions, circle))
            continue;
        if (circle.score < protocol_.scoreLimit || (protocol_.dropsCut && isCut(circle, view, protocol_.regions))) {
            result.findings.nearMisses.emplace_back(circle);
        } else {
            result.findings.circles->push_back(circle);
            result.measures.circles.push_back(facts[i]);
        }
    }
}

} // namespace ocellus
