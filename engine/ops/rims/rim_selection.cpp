#include "engine/ops/rims/rim_selection.h"

#include "engine/data/image.h"
#include "engine/ops/rims/rim_coverage.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <bit>
#include <complex>
#include <utility>

namespace ocellus::ops {
namespace {

using Vector = std::complex<float>;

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

// A container is this many times as large as the object at its centre, and holds this many others of about that radius.
constexpr float containerToContent = 2.5F;
constexpr int minLikeObjects = 2;
constexpr float likeRadiusRatio = 1.5F;

// An edge beside a rim with under this fraction of its contrast is the overshoot that sharpening leaves.
constexpr float overshootContrast = 0.3F;

// A better rim explains an edge that is this near, in pixels of the coarser level or as a fraction of the smaller
// radius.
constexpr float explainedPixels = 1.5F;
constexpr float explainedToRadius = 0.04F;

// As multiples of the min score: what a rim needs to be considered, and what must be its own support, alone or as a
// further rim of an object. Half of its support must be its own in any case.
constexpr float consideredScore = 0.625F;
constexpr float ownScoreAlone = 0.75F;
constexpr float ownScoreInGroup = 0.5F;

// A line may be shared by two objects that touch. Below this score, a rim may not use the far side of another's line.
constexpr float scoreToShareLine = 0.55F;

// A gap is long if it is this fraction of the rim, with this much of it in view.
constexpr float longGap = 0.35F;
constexpr float longVisibleGap = 0.2F;

Vector centreOf(const Outline& outline)
{
    return {outline.x, outline.y};
}

float lengthOf(Vector vector)
{
    return std::sqrt(std::norm(vector));
}

Rays supportOf(const Rim& rim)
{
    return {std::uint64_t{rim.support[1]} << 32U | rim.support[0]};
}

float radiusOf(const SelectedRim& selected)
{
    return selected.rim->outline.radius;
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
        : cellsPerPixel_(static_cast<float>(
              std::min(1.0 / 32, std::sqrt(static_cast<double>(rims + 1) / imageSize.width / imageSize.height)))),
          bounds_(Box::of(
              {cellOf(static_cast<float>(imageSize.width)) + 1, cellOf(static_cast<float>(imageSize.height)) + 1})),
          latest_(static_cast<std::size_t>(bounds_.right) * bounds_.bottom, -1)
    {
        entries_.reserve(2 * rims);
    }

    void add(int index, Vector centre, float reach)
    {
        const Box cells = cellsAround(centre, reach);
        for (int row = cells.top; row < cells.bottom; ++row) {
            for (int column = cells.left; column < cells.right; ++column) {
                const int previous = std::exchange(latestIn(column, row), static_cast<int>(entries_.size()));
                entries_.push_back({centre, reach, index, previous, column == cells.left, row == cells.top});
            }
        }
    }

    /// The rims whose reach overlaps that circle, in ascending order. The result is valid until the next call.
    const std::vector<int>& near(Vector centre, float reach)
    {
        near_.clear();
        const Box cells = cellsAround(centre, reach);
        for (int row = cells.top; row < cells.bottom; ++row) {
            for (int column = cells.left; column < cells.right; ++column) {
                for (int i = latestIn(column, row); i >= 0; i = entries_[i].previous) {
                    // Only the first cell that both boxes touch reports a rim.
                    const Entry& entry = entries_[i];
                    if ((entry.isInFirstColumn || column == cells.left) && (entry.isInFirstRow || row == cells.top) &&
                        std::norm(entry.centre - centre) <= (entry.reach + reach) * (entry.reach + reach))
                        near_.push_back(entry.index);
                }
            }
        }
        if (near_.size() > 1)
            std::ranges::sort(near_);
        return near_;
    }

private:
    /// Each cell has a linked list of these.
    struct Entry {
        Vector centre;
        float reach;
        int index, previous;
        bool isInFirstColumn, isInFirstRow;
    };

    int cellOf(float position) const { return static_cast<int>(position * cellsPerPixel_); }
    int& latestIn(int column, int row) { return latest_[static_cast<std::size_t>(row) * bounds_.right + column]; }

    Box cellsAround(Vector centre, float reach) const
    {
        return Box{cellOf(centre.real() - reach), cellOf(centre.imag() - reach), cellOf(centre.real() + reach) + 1,
                   cellOf(centre.imag() + reach) + 1}
            .intersected(bounds_);
    }

    float cellsPerPixel_;
    Box bounds_;
    std::vector<int> latest_;
    std::vector<Entry> entries_;
    std::vector<int> near_;
};

class RimSelector {
public:
    RimSelector(const RimCriteria& criteria, Size imageSize, std::size_t rims)
        : criteria_(criteria), grid_(imageSize, rims)
    {
        kept_.reserve(rims);
    }

    /// Rims must come best first.
    void consider(SelectedRim candidate)
    {
        const Rim& rim = *candidate.rim;
        const Vector centre = centreOf(rim.outline);
        std::optional<int> group;
        for (const int index : grid_.near(centre, sameRimDistance)) {
            if (isDuplicate(candidate, kept_[index].selected)) {
                kept_[index].runsOn |= rim.runsOn != 0;
                return;
            }
            if (!group && areConcentric(candidate, kept_[index].selected))
                group = kept_[index].group;
        }
        const float needed = std::max(rim.score / 2, (group ? ownScoreInGroup : ownScoreAlone) * criteria_.minScore());
        if (rim.score < needed)
            return;
        if (const std::optional<RimCoverage> coverage = coverageOf(candidate)) {
            const Rays support = supportOf(rim);
            if (rim.score * static_cast<float>((support & ~coverage->explained()).count()) <
                needed * static_cast<float>(support.count()))
                return;
            candidate.hidden = static_cast<float>((coverage->hidden() & ~support).count()) / float{RayCount};
        }

        grid_.add(static_cast<int>(kept_.size()), centre, reachOf(candidate));
        kept_.push_back({candidate, group ? *group : groupCount_++, rim.runsOn != 0});
    }

    /// A bend is no rim of an object, though it has explained its edges. If it is a group's best, the group is dropped.
    std::vector<RimGroup> groups()
    {
        std::vector<RimGroup> groups;
        groups.reserve(groupCount_);
        for (const auto& [selected, group, runsOn] : kept_) {
            const bool isBest = group == std::ssize(groups);
            if (isBest)
                groups.emplace_back();
            if (!(runsOn && selected.isArc()) && (isBest || !groups[group].empty()))
                groups[group].push_back(selected);
        }
        std::erase_if(groups, [](const RimGroup& group) { return group.empty(); });
        for (std::size_t i = 0, count = groups.size(); i < count; ++i) {
            if (RimGroup container = takeContainer(groups[i]); !container.empty())
                groups.push_back(std::move(container));
        }
        return groups;
    }

private:
    struct Kept {
        SelectedRim selected;
        int group;
        bool runsOn; ///< By any of its fits
    };

    static float reachOf(const SelectedRim& selected)
    {
        const Outline& outline = selected.rim->outline;
        return outline.major() + std::max(2 * selected.profile.toCentre, 0.0F) +
               std::max(explainedPixels * selected.profile.pixel, explainedToRadius * outline.radius);
    }

    /// A dish is no part of the colony that happens to lie at its centre. It is recognised by the like objects inside
    /// it, and its rims are then removed from the group and returned.
    RimGroup takeContainer(RimGroup& group)
    {
        const auto [inner, outer] = std::ranges::minmax(group, {}, radiusOf);
        if (radiusOf(outer) < containerToContent * radiusOf(inner))
            return {};
        const auto isLikeInner = [this, inner = inner, outer = outer](int index) {
            const SelectedRim& other = kept_[index].selected;
            const auto [smaller, larger] = std::minmax({radiusOf(other), radiusOf(inner)});
            return other.isFair && other.rim->sign == inner.rim->sign && larger < likeRadiusRatio * smaller &&
                   distanceBetweenCentres(other, inner) > radiusOf(inner) &&
                   distanceBetweenCentres(other, outer) + radiusOf(other) < radiusOf(outer);
        };
        if (std::ranges::count_if(grid_.near(centreOf(outer.rim->outline), radiusOf(outer)), isLikeInner) <
            minLikeObjects)
            return {};
        const auto isLarge = [half = radiusOf(outer) / 2](const SelectedRim& any) { return radiusOf(any) > half; };
        RimGroup container;
        std::ranges::copy_if(group, std::back_inserter(container), isLarge);
        std::erase_if(group, isLarge);
        return container;
    }

    /// None if no better rim is near.
    std::optional<RimCoverage> coverageOf(const SelectedRim& candidate)
    {
        const Rim& rim = *candidate.rim;
        std::optional<RimCoverage> coverage;
        for (const int index : grid_.near(centreOf(rim.outline), reachOf(candidate))) {
            const SelectedRim& better = kept_[index].selected;
            const float apart = distanceBetweenCentres(candidate, better);
            const bool isConcentric = areConcentric(candidate, better);
            if (isConcentric && better.rim->sign != rim.sign)
                continue;
            if (!coverage)
                coverage.emplace(rim);
            const float tolerance =
                std::max(explainedPixels * std::max(candidate.profile.pixel, better.profile.pixel),
                         explainedToRadius * std::min(rim.outline.radius, better.rim->outline.radius));
            coverage->add(*better.rim,
                          {.tolerance = tolerance,
                           .farSide = rim.score < scoreToShareLine ? 2 * better.profile.toCentre : 0,
                           .mayHide = !isConcentric && apart + rim.outline.radius > better.rim->outline.radius});
        }
        return coverage;
    }

    RimCriteria criteria_;
    RimGrid grid_;
    std::vector<Kept> kept_;
    int groupCount_ = 0;
};

} // namespace

bool SelectedRim::isArc() const
{
    // Each round shortens every gap by one ray.
    int longest = 0;
    for (std::uint64_t gaps = ~supportOf(*rim).to_ullong(); gaps != 0 && longest < RayCount; ++longest)
        gaps &= std::rotl(gaps, 1);
    const float gap = static_cast<float>(longest + 1) / float{RayCount};
    return gap >= longGap && gap - (1 - rim->visible) >= longVisibleGap;
}

float RimCriteria::aspectOf(const Rim& rim) const
{
    const Outline& outline = rim.outline;
    const float elongation =
        lengthOf({outline.stretch - stretch * outline.radius, outline.shear}) / (1 - stretch * stretch);
    return mustBeRound ? (outline.radius + elongation) / std::max(outline.radius - elongation, 1e-3F) : 1;
}

std::vector<RimGroup> selectRims(std::span<const Rim> rims, const RimCriteria& criteria, Size imageSize)
{
    // A rim's priority, which is positive and so sorts like its bits, above its index. Integers sort fastest.
    std::vector<std::uint64_t> ranked;
    constexpr unsigned indexBits = 32;
    constexpr float tier = 100;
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
        const float priority = std::min(rim.score * std::sqrt(std::sqrt(rim.samples)), tier - 1) + (isFair ? tier : 0) +
                               (isComplete ? tier : 0);
        ranked.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << indexBits |
                         static_cast<std::uint32_t>(&rim - rims.data()));
    }
    boost::sort::pdqsort_branchless(ranked.begin(), ranked.end(), std::greater());

    const auto priorityOf = [](std::uint64_t key) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(key >> indexBits));
    };
    const auto rimOf = [rims](std::uint64_t key) -> const Rim& { return rims[static_cast<std::uint32_t>(key)]; };
    RimSelector selector(criteria, imageSize, ranked.size());
    for (auto next = ranked.begin(); next != ranked.end();) {
        const float priority = priorityOf(*next);
        const auto end =
            std::find_if(next, ranked.end(), [&](std::uint64_t key) { return priorityOf(key) != priority; });
        // The device lists the rims in any order, so ties are broken by their whole content.
        std::ranges::sort(next, end, {}, [&](std::uint64_t key) {
            const Rim& rim = rimOf(key);
            return std::tie(rim.outline.y, rim.outline.x, rim.outline.radius, rim.significance, rim.runsOn,
                            rim.outline.stretch, rim.outline.shear, rim.level, rim.sign, rim.score, rim.visible,
                            rim.gradient, rim.variance, rim.samples, rim.gap, rim.support, rim.isBright);
        });
        for (; next != end; ++next)
            selector.consider({&rimOf(*next), RimProfile::of(rimOf(*next)), priority >= 2 * tier});
    }
    return selector.groups();
}

} // namespace ocellus::ops
