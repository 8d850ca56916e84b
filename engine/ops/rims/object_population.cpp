#include "engine/ops/rims/object_population.h"

#include "engine/analysis/statistics.h"

namespace ocellus::ops {
namespace {

// A size is common if the objects from 1/1.4 to 1.8 times it have this share of the weight of all from 1/1.4 times up.
constexpr float smallerSizeRatio = 1.4F;
constexpr float largerSizeRatio = 1.8F;
constexpr double commonShare = 0.2;

// An object of a common size must also have this fraction of the typical contrast. A doubtful one needs more, since it
// may be a highlight on a larger object.
constexpr double minRelativeContrast = 0.1;
constexpr double doubtfulRelativeContrast = 0.25;

// A doubtful object is believed if this many better ones have its sign and its radius, to within this ratio, and they
// are at least half as many as the weak ones. An ellipse must also have this score, since it fits arcs easily.
constexpr double minPeers = 3;
constexpr float peerSizeRatio = 1.25F;
constexpr float doubtfulEllipseScore = 0.55F;

constexpr int minEnclosedObjects = 3;

/// Contrast counts only up to a limit, so that a caption does not outweigh the objects.
double cappedContrastOf(const RoundObject& object)
{
    return std::clamp<double>(object.contrast, 1e-6, 1.5);
}

/// How much of the image's edges an object accounts for.
double weightOf(const RoundObject& object)
{
    constexpr double negligible = 1e-9;
    return negligible +
           (object.evidence > Evidence::Weak ? cappedContrastOf(object) * object.score() * object.radius() : 0);
}

/// Sums over the objects in a range of radii.
struct Totals {
    double weight = 0;
    double weightedLogContrast = 0;
    std::array<double, 2> weak{}, better{}; ///< Counts, for each sign

    void add(const RoundObject& object)
    {
        weight += weightOf(object);
        weightedLogContrast += weightOf(object) * std::log(cappedContrastOf(object));
        ++(object.evidence == Evidence::Weak ? weak : better).at(object.sign > 0 ? 1 : 0);
    }
};

class SizeDistribution {
public:
    SizeDistribution(std::span<const RoundObject> objects, float minScore)
    {
        std::vector<std::pair<float, const RoundObject*>> sorted;
        for (const RoundObject& object : objects) {
            if (object.score() >= minScore)
                sorted.emplace_back(object.radius(), &object);
        }
        std::ranges::sort(sorted, std::greater());
        for (const auto& [radius, object] : sorted) {
            radii_.push_back(radius);
            totals_.emplace_back(totals_.back()).add(*object);
        }
    }

    /// Of the objects that are at least this large.
    const Totals& from(float radius) const
    {
        return totals_[std::ranges::upper_bound(radii_, radius, std::greater()) - radii_.begin()];
    }

private:
    std::vector<float> radii_;             ///< Largest first
    std::vector<Totals> totals_{Totals()}; ///< Of the first 0, 1, 2... objects
};

bool isCommon(const RoundObject& object, const SizeDistribution& sizes)
{
    const Totals& all = sizes.from(object.radius() / smallerSizeRatio);
    const double similar = all.weight - sizes.from(object.radius() * largerSizeRatio).weight;
    const double needed = object.evidence >= Evidence::Good ? minRelativeContrast : doubtfulRelativeContrast;
    return similar >= commonShare * all.weight &&
           object.contrast >= needed * std::exp(all.weightedLogContrast / all.weight);
}

bool hasPeers(const RoundObject& object, const SizeDistribution& sizes)
{
    const std::size_t sign = object.sign > 0 ? 1 : 0;
    const Totals& from = sizes.from(object.radius() / peerSizeRatio);
    const Totals& beyond = sizes.from(object.radius() * peerSizeRatio);
    const double peers = from.better.at(sign) - beyond.better.at(sign) - (object.evidence > Evidence::Weak ? 1 : 0);
    return peers >= minPeers && 2 * peers >= from.weak.at(sign) - beyond.weak.at(sign);
}

} // namespace

void doubtEnclosingArcs(std::span<RoundObject> objects)
{
    for (RoundObject& arc : objects) {
        if (!arc.isArc || arc.evidence == Evidence::Weak)
            continue;
        const auto isEnclosed = [&arc](const RoundObject& other) {
            return !other.isArc && other.evidence >= Evidence::Good &&
                   smallestRelevantRatio * other.radius() >= arc.radius() &&
                   std::hypot(other.outer.x - arc.outer.x, other.outer.y - arc.outer.y) <
                       arc.radius() - other.radius() / 2;
        };
        if (std::ranges::count_if(objectsNearRow(objects, arc.outer.y, arc.radius()), isEnclosed) >= minEnclosedObjects)
            arc.evidence = Evidence::Weak;
    }
}

std::vector<bool> acceptObjects(std::span<const RoundObject> objects, const RimCriteria& criteria)
{
    const SizeDistribution sizes(objects, criteria.minScore());
    const float doubtfulScore = criteria.mustBeRound ? 0 : criteria.leniency * doubtfulEllipseScore;
    std::vector<bool> accepted;
    for (const RoundObject& object : objects) {
        const bool isBelievable =
            object.evidence >= Evidence::Good || (object.score() >= doubtfulScore && hasPeers(object, sizes));
        accepted.push_back(object.score() >= criteria.minScore() &&
                           (object.evidence == Evidence::Clear || (isBelievable && isCommon(object, sizes))));
    }
    return accepted;
}

double automaticMinRadius(std::span<const RoundObject> accepted)
{
    // Below this radius, blur makes any speck round.
    constexpr double speckRadius = 5;
    constexpr double farLarger = 3;
    constexpr int minLargeCount = 4;
    std::vector<double> specks;
    double smallestLarge = INFINITY;
    double largeMinusSpecks = 0;
    for (const RoundObject& object : accepted) {
        const bool isSpeck = object.radius() < speckRadius;
        if (isSpeck)
            specks.push_back(object.radius());
        else
            smallestLarge = std::min<double>(smallestLarge, object.radius());
        largeMinusSpecks += isSpeck ? -weightOf(object) : weightOf(object);
    }
    const bool hasSpecks = !specks.empty() && std::ssize(accepted) - std::ssize(specks) >= minLargeCount &&
                           largeMinusSpecks > 0 && smallestLarge > farLarger * analysis::medianOf(specks);
    return hasSpecks ? speckRadius : smallestAutomaticRadius;
}

} // namespace ocellus::ops
