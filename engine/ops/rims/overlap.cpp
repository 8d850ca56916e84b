#include "engine/ops/rims/overlap.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace ocellus::ops {

double overlapOf(const Circle& a, const Circle& b)
{
    const double apart = std::hypot(a.x - b.x, a.y - b.y);
    const double smaller = std::min(a.radius, b.radius);
    if (apart >= a.radius + b.radius)
        return 0;
    if (apart <= std::abs(a.radius - b.radius))
        return 1;
    const auto capOf = [apart](double own, double other) {
        const double angle =
            2 * std::acos(std::clamp((apart * apart + own * own - other * other) / (2 * apart * own), -1.0, 1.0));
        return own * own * (angle - std::sin(angle)) / 2;
    };
    return (capOf(a.radius, b.radius) + capOf(b.radius, a.radius)) / (std::numbers::pi * smaller * smaller);
}

void dropOverlapping(std::vector<Circle>& circles, double maxOverlap)
{
    if (maxOverlap >= 1)
        return;
    std::multimap<float, Circle> keptByRow;
    float largest = 0;
    std::vector<Circle> kept;
    for (const Circle& circle : circles) {
        const float maxDistance = circle.radius + largest;
        if (std::any_of(keptByRow.lower_bound(circle.y - maxDistance), keptByRow.upper_bound(circle.y + maxDistance),
                        [&](const auto& other) { return overlapOf(circle, other.second) > maxOverlap; }))
            continue;
        keptByRow.emplace(circle.y, kept.emplace_back(circle));
        largest = std::max(largest, circle.radius);
    }
    circles = std::move(kept);
}

} // namespace ocellus::ops
