#include "engine/ops/rims/round_object.h"

#include <numeric>

namespace ocellus::ops {
namespace {

// A rim stands by itself if it is this complete. An ellipse has two more degrees of freedom, and needs more. A circular
// arc of this significance stands by itself too.
constexpr float goodCircleCompleteness = 0.55F;
constexpr float goodEllipseCompleteness = 0.7F;
constexpr float goodArcSignificance = 40;

constexpr float clearScore = 0.85F;
constexpr float clearAspect = 1.1F;
constexpr float clearSignificance = 25;

// The loop of a letter is a line that is this thick, relative to its radius, and is less complete or round than this.
constexpr float strokeToRadius = 0.2F;
constexpr float ringCompleteness = 0.8F;
constexpr float ringAspect = 1.15F;
constexpr float shapedScore = 0.7F; ///< A rim below this says little about the shape

// Dirt that is out of focus has under this contrast, and is blurred by this fraction of its radius.
constexpr float smudgeContrast = 0.2F;
constexpr float smudgeBlurToRadius = 0.15F;

// A further rim bounds the object if it has this fraction of the strongest one's contrast. Fainter ones are haloes.
constexpr float boundingContrast = 0.3F;

/// The inner edge of a line has the opposite polarity to the line.
bool isBrightRim(const SelectedRim& selected)
{
    return (selected.rim->isBright != 0) != (selected.profile.toCentre > 0);
}

bool standsAlone(const SelectedRim& selected, const RimCriteria& criteria)
{
    const float needed = criteria.leniency * (criteria.mustBeRound ? goodCircleCompleteness : goodEllipseCompleteness);
    return selected.isFair && (selected.completeness() >= needed ||
                               (criteria.mustBeRound && selected.rim->significance >= goodArcSignificance));
}

bool looksLikeLetter(std::span<const SelectedRim> rims, const RimCriteria& criteria)
{
    const SelectedRim& best = rims.front();
    const auto isOval = [&](const SelectedRim& any) {
        return (&any == &best || any.rim->score > shapedScore) && criteria.aspectOf(*any.rim) > ringAspect;
    };
    return 2 * std::abs(best.profile.toCentre) > strokeToRadius * (best.profile.edge + best.profile.toCentre) &&
           (best.completeness() < criteria.leniency * ringCompleteness || std::ranges::any_of(rims, isOval));
}

Evidence evidenceOf(std::span<const SelectedRim> rims, std::size_t boundingRims, const RimCriteria& criteria)
{
    const SelectedRim& best = rims.front();
    if (!best.isFair || looksLikeLetter(rims, criteria))
        return Evidence::Weak;
    if (best.rim->score >= clearScore && criteria.aspectOf(*best.rim) <= clearAspect &&
        best.rim->significance >= clearSignificance)
        return Evidence::Clear;
    if (best.profile.contrast < smudgeContrast && best.rim->level > 0 &&
        best.profile.pixel * std::sqrt(best.rim->variance) > smudgeBlurToRadius * best.profile.edge)
        return Evidence::Weak;
    // Two poor ellipses are easily pieced together from the same clutter.
    const bool hasTwoRims =
        boundingRims > 1 && (criteria.mustBeRound || best.completeness() >= criteria.leniency * goodCircleCompleteness);
    return hasTwoRims || standsAlone(best, criteria) ? Evidence::Good : Evidence::Fair;
}

/// The best rim, and the others that could be the object's outside or inside. Neighbours may hide most of the outside
/// of a thick rim, so a weak rim counts if it has the opposite sign and the same shape.
RimGroup boundingRimsOf(std::span<const SelectedRim> rims, const RimCriteria& criteria)
{
    const Rim& best = *rims.front().rim;
    float strongest = 0;
    for (const SelectedRim& any : rims)
        strongest = std::max(strongest, any.profile.contrast * any.rim->score);
    RimGroup bounding{rims.front()};
    std::ranges::copy_if(rims.subspan(1), std::back_inserter(bounding), [&](const SelectedRim& any) {
        return any.profile.contrast >= boundingContrast * strongest &&
               (any.isFair ||
                (any.rim->sign != best.sign && criteria.aspectOf(*any.rim) < ringAspect * criteria.aspectOf(best)));
    });
    return bounding;
}

} // namespace

std::optional<RoundObject> RoundObject::of(RimGroup rims, const RimCriteria& criteria, Polarity polarity)
{
    std::erase_if(rims, [polarity](const SelectedRim& any) {
        return polarity == (isBrightRim(any) ? Polarity::Dark : Polarity::Bright);
    });

    if (rims.empty())
        return std::nullopt;
    const SelectedRim& best = rims.front();

    const RimGroup bounding = boundingRimsOf(rims, criteria);
    const SelectedRim outermost =
        std::ranges::max(bounding, {}, [](const SelectedRim& any) { return any.profile.outerRadius(); });
    const SelectedRim innermost =
        std::ranges::min(bounding, {}, [](const SelectedRim& any) { return any.profile.innerRadius(); });
    // Most objects have one rim of no width, whose ellipse need be computed only once.
    const float outerRadius = outermost.profile.outerRadius();
    const Ellipse outer = outermost.profile.ellipseOf(*outermost.rim, outerRadius);
    const auto ellipseOf = [&](const SelectedRim& any, float radius) {
        return any.rim == outermost.rim && radius == outerRadius ? outer : any.profile.ellipseOf(*any.rim, radius);
    };
    RoundObject object{.outer = outer,
                       .inner = ellipseOf(innermost, innermost.profile.innerRadius()),
                       .contrast = best.profile.contrast,
                       .sign = best.rim->sign,
                       .isBright = isBrightRim(outermost),
                       .isArc = best.isArc(),
                       .evidence = evidenceOf(rims, bounding.size(), criteria)};
    object.outer.score = object.inner.score = best.rim->score;
    for (const SelectedRim& any : rims) {
        if (&any == &best || standsAlone(any, criteria))
            object.all.push_back(ellipseOf(any, any.profile.ownRadius()));
    }
    return object;
}

std::vector<Ellipse> RoundObject::outlines(RimChoice choice) const
{
    switch (choice) {
    case RimChoice::Outer:
        return {outer};
    case RimChoice::Inner:
        return {inner};
    case RimChoice::Middle:
        return {{std::midpoint(outer.x, inner.x), std::midpoint(outer.y, inner.y), std::midpoint(outer.a, inner.a),
                 std::midpoint(outer.b, inner.b), outer.angle, outer.score}};
    default:
        return all;
    }
}

std::span<const RoundObject> objectsNearRow(std::span<const RoundObject> sorted, float y, float reach)
{
    const auto yOf = [](const RoundObject& object) { return object.outer.y; };
    return {std::ranges::lower_bound(sorted, y - reach, {}, yOf), std::ranges::upper_bound(sorted, y + reach, {}, yOf)};
}

} // namespace ocellus::ops
