#include "engine/analysis/corrections.h"

#include <cmath>
#include <filesystem>

namespace ocellus::analysis {
namespace {

/// Removes the circle most similar to `model`, if their outlines differ by at most half a radius.
void removeMatching(const Circle& model, std::vector<Circle>& circles, std::vector<CircleAttributes>& attributes)
{
    const auto distance = [&](const Circle& circle) {
        return std::hypot(circle.x - model.x, circle.y - model.y) + std::abs(circle.radius - model.radius);
    };
    const auto nearest = std::ranges::min_element(circles, {}, distance);
    if (nearest == circles.end() || distance(*nearest) > std::min(model.radius, nearest->radius) / 2)
        return;
    attributes.erase(attributes.begin() + (nearest - circles.begin()));
    circles.erase(nearest);
}

} // namespace

bool Correction::isFor(const std::string& path) const
{
    namespace fs = std::filesystem;
    std::error_code ignored;
    return file.path == path ||
           (fs::path(file.path).filename() == fs::path(path).filename() && fs::equivalent(file.path, path, ignored));
}

bool Correction::isFor(const Frame& frame) const
{
    return page == frame.origin.page && file.planes == frame.origin.planes && isFor(frame.source);
}

void applyCorrections(std::span<const Correction> corrections, FrameResult& result)
{
    if (!result.detections.circles)
        return;
    std::vector<Circle>& circles = *result.detections.circles;
    std::vector<CircleAttributes>& attributes = result.measurements.circles;
    std::vector<Circle> drawn;
    for (const Correction& correction : corrections) {
        if (!correction.isFor(result.frame))
            continue;
        // Remove only one circle, so that one moved onto its neighbour does not replace the neighbour too.
        if (const std::optional<Circle> gone = correction.found ? correction.found : correction.drawn)
            removeMatching(*gone, circles, attributes);
        if (correction.drawn)
            drawn.push_back(*correction.drawn);
    }
    circles.insert(circles.end(), drawn.begin(), drawn.end());
    attributes.resize(circles.size(), {.isManual = true});
}

void recordCorrection(std::vector<Correction>& corrections, const FrameResult& result, std::optional<int> index,
                      std::optional<Circle> wanted)
{
    const Frame& frame = result.frame;
    std::optional<Circle> present = index ? std::optional(result.detections.circles->at(*index)) : std::nullopt;
    for (std::optional<Circle>* circle : {&present, &wanted}) {
        if (*circle)
            (*circle)->score = 1;
    }
    if (!index || !result.measurements.attributesOf(*index).isManual) {
        corrections.push_back({{frame.source, frame.origin.planes}, frame.origin.page, present, wanted});
        return;
    }
    const auto earlier = std::ranges::find_if(
        corrections, [&](const Correction& any) { return any.drawn == present && any.isFor(frame); });
    if (earlier == corrections.end())
        return;
    earlier->drawn = wanted;
    if (!earlier->found && !wanted)
        corrections.erase(earlier);
}

} // namespace ocellus::analysis
