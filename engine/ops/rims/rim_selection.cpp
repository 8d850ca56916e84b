#include "engine/ops/rims/rim_selection.h"

#include "engine/data/image.h"
#include "kernels/rims/rim_constants.h"

#include <bitset>
#include <complex>

namespace ocellus::ops {
namespace {

using Vector = std::complex<float>;
using Rays = std::bitset<RayCount>;

// A fair rim has this significance, at most this aspect ratio, and more supporting samples than chance gives.
constexpr float fairSignificance = 7;
constexpr float fairAspect = 1.3F;
constexpr float chanceScore = 0.25F;
constexpr float chanceSamples = 2;

// Two fits are of the same rim if they are this close: in pixels, or as a fraction of the radius.
constexpr float sameRimDistance = 2;
constexpr float sameRimRatio = 0.2F;

// Two rims are concentric if their centres are within these fractions of the larger radius and of the smaller.
constexpr float concentricToLarger = 0.2F;
constexpr float concentricToSmaller = 0.5F;

// An edge beside a rim with under this fraction of its contrast is the overshoot that sharpening leaves.
constexpr float overshootContrast = 0.3F;

// A better rim explains an edge that is this near, in pixels of the coarser level or as a fraction of the smaller
// radius, and whose gradient agrees to this cosine.
constexpr float explainedPixels = 1.5F;
constexpr float explainedToRadius = 0.04F;
constexpr float explainedCosine = 0.7F;

// As multiples of the min score: what a rim needs to be considered, and what must be its own support, alone or as a
// further rim of an object. Half of its support must be its own in any case.
constexpr float consideredScore = 0.625F;
constexpr float ownScoreAlone = 0.75F;
constexpr float ownScoreInGroup = 0.5F;

// A line may be shared by two objects that touch. Below this score, a rim may not use the far side of another's line.
constexpr float scoreToShareLine = 0.55F;

// A rim whose edge runs on is the bend of a channel if it has a gap this long, with this much of the gap in view.
constexpr float bendGap = 0.35F;
constexpr float bendVisibleGap = 0.2F;

Vector centreOf(const Outline& outline)
{
    return {outline.x, outline.y};
}

float lengthOf(Vector vector)
{
    return std::sqrt(std::norm(vector));
}

/// Applies the outline's matrix, or with a `sign` of -1 its inverse times its determinant.
Vector transformed(const Outline& outline, Vector vector, float sign = 1)
{
    const float stretch = sign * outline.stretch;
    const float shear = sign * outline.shear;
    return {(outline.radius + stretch) * vector.real() + shear * vector.imag(),
            (outline.radius - stretch) * vector.imag() + shear * vector.real()};
}

/// A point of an outline, and the direction in which the image brightens there.
struct EdgeSample {
    Vector position, gradient;
};

std::array<EdgeSample, RayCount> samplesOf(const Rim& rim)
{
    static const auto directions = [] {
        std::array<Vector, RayCount> all;
        for (int ray = 0; ray < RayCount; ++ray)
            all.at(ray) = Vector(std::polar(1.0, 360 * degree * ray / double{RayCount}));
        return all;
    }();
    std::array<EdgeSample, RayCount> samples;
    std::ranges::transform(directions, samples.begin(), [&rim](Vector unit) {
        const Vector normal = transformed(rim.outline, unit, -1);
        return EdgeSample{centreOf(rim.outline) + transformed(rim.outline, unit),
                          normal * (rim.sign / lengthOf(normal))};
    });
    return samples;
}

/// How a sample of one rim lies to another rim.
struct Relation {
    float distance; ///< Outwards, to first order
    float cosine;   ///< Between the two gradients

    static Relation of(const EdgeSample& sample, const Rim& other)
    {
        const Outline& outline = other.outline;
        const float determinant =
            outline.radius * outline.radius - outline.stretch * outline.stretch - outline.shear * outline.shear;
        const Vector unit = transformed(outline, sample.position - centreOf(outline), -1) / determinant;
        const Vector normal = transformed(outline, unit, -1) / determinant;
        const float size = std::max(lengthOf(normal), 1e-9F);
        return {lengthOf(unit) > 0 ? (lengthOf(unit) - 1) * lengthOf(unit) / size : -outline.minor(),
                other.sign * (normal.real() * sample.gradient.real() + normal.imag() * sample.gradient.imag()) / size};
    }
};

Rays supportOf(const Rim& rim)
{
    return {std::uint64_t{rim.support[1]} << 32U | rim.support[0]};
}

bool hasGapOfBend(const Rim& rim)
{
    int longest = 0;
    for (int ray = 0, run = 0; ray < 2 * RayCount; ++ray) {
        run = rim.isSupported(ray % RayCount) ? 1 : run + 1;
        longest = std::max(longest, run);
    }
    const float gap = static_cast<float>(longest) / float{RayCount};
    return gap >= bendGap && gap - (1 - rim.visible) >= bendVisibleGap;
}

float distanceBetweenCentres(const SelectedRim& a, const SelectedRim& b)
{
    return lengthOf(centreOf(a.rim->outline) - centreOf(b.rim->outline));
}

bool areConcentric(const SelectedRim& a, const SelectedRim& b)
{
    const auto [smaller, larger] = std::minmax(a.rim->outline.radius, b.rim->outline.radius);
    return distanceBetweenCentres(a, b) < std::min(concentricToLarger * larger, concentricToSmaller * smaller);
}

bool isDuplicate(const SelectedRim& candidate, const SelectedRim& better)
{
    const float radius = candidate.rim->outline.radius;
    const float near = std::max(sameRimDistance, sameRimRatio * radius);
    const float apart = distanceBetweenCentres(candidate, better);
    if (apart >= near)
        return false;
    if (candidate.rim->sign == better.rim->sign && apart + std::abs(better.rim->outline.radius - radius) < near)
        return true;
    const bool isOvershoot = candidate.profile.contrast < overshootContrast * better.profile.contrast;
    return std::abs(candidate.profile.ownRadius() - better.profile.ownRadius()) <
           apart / 2 + std::max(sameRimDistance, isOvershoot ? 2.5F * std::abs(candidate.profile.toCentre) : 0);
}

/// Finds the kept rims near a place. Each is listed in every cell that its bounding box touches.
class RimGrid {
public:
    /// Has about as many cells as there are rims.
    RimGrid(Size imageSize, std::size_t rims)
        : side_(std::max(32.0, std::sqrt(1.0 * imageSize.width * imageSize.height / static_cast<double>(rims + 1)))),
          bounds_(Box::of(
              {cellOf(static_cast<float>(imageSize.width)) + 1, cellOf(static_cast<float>(imageSize.height)) + 1})),
          cells_(static_cast<std::size_t>(bounds_.right) * bounds_.bottom)
    {
    }

    void add(int index, Vector centre, float reach)
    {
        forEachCell(centre, reach, [index](std::vector<int>& cell) { cell.push_back(index); });
    }

    const std::vector<int>& at(Vector position) const
    {
        return cells_[static_cast<std::size_t>(cellOf(position.imag())) * bounds_.right + cellOf(position.real())];
    }

    /// In ascending order.
    std::vector<int> near(Vector centre, float reach)
    {
        std::vector<int> all;
        forEachCell(centre, reach, [&all](std::vector<int>& cell) { all.insert(all.end(), cell.begin(), cell.end()); });
        std::ranges::sort(all);
        all.erase(std::ranges::unique(all).begin(), all.end());
        return all;
    }

private:
    int cellOf(float position) const { return static_cast<int>(position / side_); }

    void forEachCell(Vector centre, float reach, auto visit)
    {
        const Box box = Box{cellOf(centre.real() - reach), cellOf(centre.imag() - reach),
                            cellOf(centre.real() + reach) + 1, cellOf(centre.imag() + reach) + 1}
                            .intersected(bounds_);
        for (int row = box.top; row < box.bottom; ++row) {
            for (int column = box.left; column < box.right; ++column)
                visit(cells_[static_cast<std::size_t>(row) * bounds_.right + column]);
        }
    }

    double side_;
    Box bounds_;
    std::vector<std::vector<int>> cells_;
};

class RimSelector {
public:
    RimSelector(const RimCriteria& criteria, Size imageSize, std::size_t rims)
        : criteria_(criteria), grid_(imageSize, rims)
    {
    }

    /// Rims must come best first.
    void consider(SelectedRim candidate)
    {
        const Rim& rim = *candidate.rim;
        const Vector centre = centreOf(rim.outline);
        for (const int index : grid_.at(centre)) {
            if (isDuplicate(candidate, kept_[index].selected)) {
                kept_[index].runsOn |= rim.runsOn != 0;
                return;
            }
        }
        std::optional<int> group;
        for (const int index : grid_.at(centre)) {
            if (!group && areConcentric(candidate, kept_[index].selected))
                group = kept_[index].group;
        }
        const float needed = std::max(rim.score / 2, (group ? ownScoreInGroup : ownScoreAlone) * criteria_.minScore());
        if (rim.score < needed)
            return;
        const auto [explained, hidden] = coverageOf(candidate);
        const Rays support = supportOf(rim);
        if (rim.score * static_cast<float>((support & ~explained).count()) <
            needed * static_cast<float>(support.count()))
            return;
        candidate.hidden = static_cast<float>((hidden & ~support).count()) / float{RayCount};

        grid_.add(static_cast<int>(kept_.size()), centre, reachOf(candidate));
        kept_.push_back({candidate, reachOf(candidate), group ? *group : groupCount_++, rim.runsOn != 0});
    }

    /// A bend is no rim of an object, though it has explained its edges. If it is a group's best, the group is dropped.
    std::vector<std::vector<SelectedRim>> groups() const
    {
        std::vector<std::vector<SelectedRim>> groups;
        for (const auto& [selected, reach, group, runsOn] : kept_) {
            const bool isBest = group == std::ssize(groups);
            if (isBest)
                groups.emplace_back();
            if (!(runsOn && hasGapOfBend(*selected.rim)) && (isBest || !groups[group].empty()))
                groups[group].push_back(selected);
        }
        std::erase_if(groups, [](const std::vector<SelectedRim>& group) { return group.empty(); });
        return groups;
    }

private:
    struct Kept {
        SelectedRim selected;
        float reach;
        int group;
        bool runsOn; ///< By any of its fits
    };

    /// The rays that better rims explain, and those that lie inside them.
    struct Coverage {
        Rays explained, hidden;
    };

    static float reachOf(const SelectedRim& selected)
    {
        const Outline& outline = selected.rim->outline;
        return outline.major() + std::max(2 * selected.profile.toCentre, 0.0F) +
               std::max(explainedPixels * selected.profile.pixel, explainedToRadius * outline.radius);
    }

    Coverage coverageOf(const SelectedRim& candidate)
    {
        const Rim& rim = *candidate.rim;
        const float reach = reachOf(candidate);
        std::optional<std::array<EdgeSample, RayCount>> samples;
        Coverage coverage;
        for (const int index : grid_.near(centreOf(rim.outline), reach)) {
            const SelectedRim& better = kept_[index].selected;
            const float apart = distanceBetweenCentres(candidate, better);
            const bool isConcentric = areConcentric(candidate, better);
            if (apart > reach + kept_[index].reach || (isConcentric && better.rim->sign != rim.sign))
                continue;
            if (!samples)
                samples = samplesOf(rim);
            const float tolerance =
                std::max(explainedPixels * std::max(candidate.profile.pixel, better.profile.pixel),
                         explainedToRadius * std::min(rim.outline.radius, better.rim->outline.radius));
            const bool claimsFarSide = better.profile.toCentre != 0 && rim.score < scoreToShareLine;
            const bool mayHide = !isConcentric && apart + rim.outline.radius > better.rim->outline.radius;
            for (std::size_t ray = 0; ray < RayCount; ++ray) {
                const auto [distance, cosine] = Relation::of(samples->at(ray), *better.rim);
                if ((std::abs(distance) < tolerance && cosine > explainedCosine) ||
                    (claimsFarSide && std::abs(distance - 2 * better.profile.toCentre) < tolerance &&
                     cosine < -explainedCosine))
                    coverage.explained.set(ray);
                if (mayHide && distance < tolerance)
                    coverage.hidden.set(ray);
            }
        }
        return coverage;
    }

    RimCriteria criteria_;
    RimGrid grid_;
    std::vector<Kept> kept_;
    int groupCount_ = 0;
};

} // namespace

float RimCriteria::aspectOf(const Rim& rim) const
{
    const Outline& outline = rim.outline;
    const float elongation =
        lengthOf({outline.stretch - stretch * outline.radius, outline.shear}) / (1 - stretch * stretch);
    return mustBeRound ? (outline.radius + elongation) / std::max(outline.radius - elongation, 1e-3F) : 1;
}

std::vector<std::vector<SelectedRim>> selectRims(std::span<const Rim> rims, const RimCriteria& criteria, Size imageSize)
{
    struct Ranked {
        float priority;
        SelectedRim selected;
    };
    std::vector<Ranked> ranked;
    ranked.reserve(rims.size());
    for (const Rim& rim : rims) {
        const auto [x, y, radius, stretch, shear] = rim.outline;
        const bool isUsable = rim.score >= consideredScore * criteria.minScore() && rim.score <= 1 && x > -1 &&
                              y > -1 && x < static_cast<float>(imageSize.width) &&
                              y < static_cast<float>(imageSize.height) && rim.level >= 0 && rim.level < 30 &&
                              rim.samples > 0 && rim.variance > 0 &&
                              radius * radius > stretch * stretch + shear * shear && radius < 2 * maxSide;
        if (!isUsable)
            continue;
        const bool isComplete = rim.score >= criteria.minScore();
        const bool isFair = isComplete && rim.significance >= fairSignificance &&
                            criteria.aspectOf(rim) <= fairAspect &&
                            rim.score >= criteria.leniency * chanceScore + chanceSamples / rim.samples;
        // Between similar scores, prefer the fit with more samples, which is the sharper one.
        constexpr float tier = 100;
        const float priority = std::min(rim.score * std::sqrt(std::sqrt(rim.samples)), tier - 1) + (isFair ? tier : 0) +
                               (isComplete ? tier : 0);
        ranked.push_back({priority, {&rim, RimProfile::of(rim), isFair}});
    }
    // The device lists the rims in any order, so ties are broken by content.
    std::ranges::sort(ranked, [](const Ranked& a, const Ranked& b) {
        const auto keyOf = [](const Rim& rim) {
            return std::tie(rim.outline.y, rim.outline.x, rim.outline.radius, rim.significance, rim.runsOn);
        };
        return a.priority != b.priority ? a.priority > b.priority : keyOf(*a.selected.rim) < keyOf(*b.selected.rim);
    });

    RimSelector selector(criteria, imageSize, ranked.size());
    for (const Ranked& each : ranked)
        selector.consider(each.selected);
    return selector.groups();
}

} // namespace ocellus::ops
