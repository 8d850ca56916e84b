#include "engine/ops/rims/hidden_rims.h"

#include <algorithm>

namespace ocellus::ops {
namespace {

/// Two cores are alike if their radii are within this ratio.
constexpr float likeCoreRatio = 2;

/// Two objects touch if the distance of their centres is within this fraction of the sum of their radii.
constexpr float contactTolerance = 0.1F;

/// The furthest that a neighbour's centre is looked for, in radii of the core.
constexpr float maxNeighbourDistance = 7;

float innerRadiusOf(const RoundObject& object)
{
    return object.inner.asCircle().radius;
}

/// The ratio that the object's neighbours suggest. `nearby` may hold any objects.
std::optional<float> outerRatioOf(const RoundObject& object, std::span<const RoundObject> nearby)
{
    const float core = innerRadiusOf(object);
    int touching = 0;
    float sumOfRatios = 0;
    for (const RoundObject& other : nearby) {
        if (other.outer == other.inner || other.isBright == object.isBright)
            continue;
        const float apart = std::hypot(other.outer.x - object.outer.x, other.outer.y - object.outer.y);
        const auto [smaller, larger] = std::minmax({core, innerRadiusOf(other)});
        const float ratio = other.radius() / innerRadiusOf(other);
        const float contact = other.radius() + ratio * core;
        if (larger <= likeCoreRatio * smaller && std::abs(apart - contact) <= contactTolerance * contact) {
            ++touching;
            sumOfRatios += ratio;
        }
    }
    return touching >= 2 ? std::optional(sumOfRatios / static_cast<float>(touching)) : std::nullopt;
}

} // namespace

void inferHiddenOuterRims(std::span<RoundObject> objects)
{
    if (std::ranges::all_of(objects, [](const RoundObject& object) { return object.outer == object.inner; }))
        return;
    std::vector<std::pair<RoundObject*, float>> ratios;
    for (RoundObject& object : objects) {
        if (object.outer != object.inner)
            continue;
        const std::span nearby = objectsNearRow(objects, object.outer.y, maxNeighbourDistance * object.radius());
        if (const std::optional<float> ratio = outerRatioOf(object, nearby))
            ratios.emplace_back(&object, *ratio);
    }
    for (const auto& [object, ratio] : ratios) {
        object->outer.a *= ratio;
        object->outer.b *= ratio;
    }
}

} // namespace ocellus::ops
