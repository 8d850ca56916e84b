#include "engine/analysis/corrections.h"

#include <cmath>
#include <numeric>

namespace ocellus::analysis {
namespace {

/// Removes the row that is most similar to `model`, if their outlines differ by at most half a radius.
void removeMatching(const Ellipse& model, std::span<const Ellipse> outlines, std::vector<int>& rows)
{
    const auto distance = [&](int row) {
        const Ellipse& outline = outlines[row];
        return std::hypot(outline.x - model.x, outline.y - model.y) +
               std::abs(outline.asCircle().radius - model.asCircle().radius);
    };
    const auto nearest = std::ranges::min_element(rows, {}, distance);
    if (nearest != rows.end() &&
        distance(*nearest) <= std::min(model.asCircle().radius, outlines[*nearest].asCircle().radius) / 2)
        rows.erase(nearest);
}

Table manualRowsFor(const Table& table, std::span<const Ellipse> drawn)
{
    std::vector<Circle> circles(drawn.size());
    std::ranges::transform(drawn, circles.begin(), &Ellipse::asCircle);
    for (Circle& circle : circles)
        circle.score = table.schema().has(Role::Score) ? circle.score : NAN;
    Table added = table.schema().shape == ShapeKind::Circle ? Table::of<Circle>(table.schema(), circles)
                                                            : Table::of(table.schema(), drawn);
    added.setStep(table.step());
    std::ranges::fill(added.edit<std::int32_t>(fields::manual), 1);
    return added;
}

void applyTo(Table& table, std::span<const Correction> corrections, const Frame& frame)
{
    const std::vector<Ellipse> outlines = table.ellipses();
    std::vector<int> kept(outlines.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::vector<Ellipse> drawn;
    for (const Correction& correction : corrections) {
        if (correction.shape != table.schema().shape || !correction.isFor(frame))
            continue;
        // Remove only one, so that an object moved onto its neighbour does not replace the neighbour too.
        if (const std::optional<Ellipse> gone = correction.found ? correction.found : correction.drawn)
            removeMatching(*gone, outlines, kept);
        if (correction.drawn)
            drawn.push_back(*correction.drawn);
    }
    table = table.selected(kept);
    table.append(manualRowsFor(table, drawn));
}

void applyToParticles(Table& table, std::span<const Correction> corrections, const Frame& frame)
{
    const bool isVolume = table.schema().isVolumetric();
    for (const Correction& correction : corrections) {
        // The particles of a volume belong to no one page, and its slices may be several files.
        const bool applies = isVolume ? correction.page == Correction::wholeVolume &&
                                            correction.file.planes == frame.origin.planes &&
                                            correction.isFor(frame.origin.sequence)
                                      : correction.isFor(frame);
        if (correction.shape == ShapeKind::Particle && applies)
            correction.particles.applyTo(table, Spacing::of(frame.pixelAspect(), frame.sliceSpacing()));
    }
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
    for (Table& table : result.detections.tables) {
        if (table.schema().isRound() && !table.schema().isVolumetric() && !corrections.empty())
            applyTo(table, corrections, result.frame);
        else if (table.schema().shape == ShapeKind::Particle)
            applyToParticles(table, corrections, result.frame);
    }
}

Correction correctionFor(const Frame& frame, const Schema& schema, ParticleEdit edit)
{
    const FrameOrigin& origin = frame.origin;
    return {.file = {schema.isVolumetric() ? origin.sequence : origin.file, origin.planes},
            .page = schema.isVolumetric() ? Correction::wholeVolume : origin.page,
            .shape = ShapeKind::Particle,
            .particles = std::move(edit)};
}

void recordCorrection(std::vector<Correction>& corrections, const Frame& frame, const Table& table,
                      std::optional<int> index, std::optional<Ellipse> wanted)
{
    const ShapeKind shape = table.schema().shape;
    std::optional<Ellipse> present = index ? std::optional(table.ellipses().at(*index)) : std::nullopt;
    if (wanted && shape == ShapeKind::Circle)
        wanted = Ellipse::of(wanted->asCircle());
    for (std::optional<Ellipse>* outline : {&present, &wanted}) {
        if (*outline)
            (*outline)->score = 1;
    }
    if (!index || table.number(Role::Manual, *index) != 1) {
        corrections.push_back({{frame.origin.file, frame.origin.planes}, frame.origin.page, present, wanted, shape});
        return;
    }
    const auto earlier = std::ranges::find_if(corrections, [&](const Correction& any) {
        return any.drawn == present && any.shape == shape && any.isFor(frame);
    });
    if (earlier == corrections.end())
        return;
    earlier->drawn = wanted;
    if (!earlier->found && !wanted)
        corrections.erase(earlier);
}

} // namespace ocellus::analysis
