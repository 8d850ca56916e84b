#include "engine/analysis/corrections.h"

#include <cmath>
#include <numeric>

namespace ocellus::analysis {
namespace {

/// Removes the row whose circle is most similar to `model`, if their outlines differ by at most half a radius.
void removeMatching(const Circle& model, std::span<const Circle> circles, std::vector<int>& rows)
{
    const auto distance = [&](int row) {
        const Circle& circle = circles[row];
        return std::hypot(circle.x - model.x, circle.y - model.y) + std::abs(circle.radius - model.radius);
    };
    const auto nearest = std::ranges::min_element(rows, {}, distance);
    if (nearest != rows.end() && distance(*nearest) <= std::min(model.radius, circles[*nearest].radius) / 2)
        rows.erase(nearest);
}

} // namespace

bool Correction::isFor(const std::string& path) const
{
    return isSameFile(file.path, path);
}

bool Correction::isFor(const Frame& frame) const
{
    return page == frame.origin.page && file.planes == frame.origin.planes && isFor(frame.origin.file);
}

void applyCorrections(std::span<const Correction> corrections, FrameResult& result)
{
    auto* table = const_cast<Table*>(result.detections.find(ShapeKind::Circle));
    if (!table || corrections.empty())
        return;
    const std::vector<Circle> circles = table->shapesAs<Circle>();
    std::vector<int> kept(circles.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::vector<Circle> drawn;
    for (const Correction& correction : corrections) {
        if (!correction.isFor(result.frame))
            continue;
        // Remove only one circle, so that one moved onto its neighbour does not replace the neighbour too.
        if (const std::optional<Circle> gone = correction.found ? correction.found : correction.drawn)
            removeMatching(*gone, circles, kept);
        if (correction.drawn)
            drawn.push_back(*correction.drawn);
    }
    Table added = Table::of<Circle>(table->schema(), drawn);
    added.setStep(table->step());
    std::ranges::fill(added.edit<std::int32_t>(fields::manual), 1);
    *table = table->selected(kept);
    table->append(std::move(added));
}

void recordCorrection(std::vector<Correction>& corrections, const FrameResult& result, std::optional<int> index,
                      std::optional<Circle> wanted)
{
    const Frame& frame = result.frame;
    const Table* table = result.detections.find(ShapeKind::Circle);
    std::optional<Circle> present = index ? std::optional(table->shapesAs<Circle>().at(*index)) : std::nullopt;
    for (std::optional<Circle>* circle : {&present, &wanted}) {
        if (*circle)
            (*circle)->score = 1;
    }
    if (!index || table->number(Role::Manual, *index) != 1) {
        corrections.push_back({{frame.origin.file, frame.origin.planes}, frame.origin.page, present, wanted});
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
