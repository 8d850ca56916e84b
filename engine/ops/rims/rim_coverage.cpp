#include "engine/ops/rims/rim_coverage.h"

#include "engine/base/geometry.h"

namespace ocellus::ops {
namespace {

/// Two gradients agree if the cosine between them is above this.
constexpr float explainedCosine = 0.7F;

/// An outline's matrix, which is symmetric.
struct OutlineMatrix {
    float xx, xy, yy;

    static OutlineMatrix of(const Outline& outline)
    {
        return {outline.radius + outline.stretch, outline.shear, outline.radius - outline.stretch};
    }

    OutlineMatrix inverse() const
    {
        const float determinant = xx * yy - xy * xy;
        return {yy / determinant, -xy / determinant, xx / determinant};
    }

    Point operator*(Point point) const { return {xx * point.x + xy * point.y, xy * point.x + yy * point.y}; }
};

/// Never zero, so that it can be divided by.
float positiveLengthOf(Point vector)
{
    return std::sqrt(vector.x * vector.x + vector.y * vector.y + 1e-24F);
}

Rays raysOf(const std::array<int, RayCount>& flags)
{
    std::uint64_t bits = 0;
    for (std::size_t ray = 0; ray < RayCount; ++ray)
        bits |= static_cast<std::uint64_t>(flags[ray]) << ray;
    return bits;
}

} // namespace

RimCoverage::RimCoverage(const Rim& rim)
{
    static const auto directions = [] {
        PerRay<Point> all;
        for (int ray = 0; ray < RayCount; ++ray) {
            const double angle = 360 * degree * ray / double{RayCount};
            all.at(ray) = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
        }
        return all;
    }();
    const Outline outline = rim.outline;
    const float sign = rim.sign;
    const OutlineMatrix matrix = OutlineMatrix::of(outline);
    const OutlineMatrix inverse = matrix.inverse();
    for (std::size_t ray = 0; ray < RayCount; ++ray) {
        const Point offset = matrix * directions[ray];
        const Point normal = inverse * directions[ray];
        const float scale = sign / positiveLengthOf(normal);
        x_[ray] = outline.x + offset.x;
        y_[ray] = outline.y + offset.y;
        gradientX_[ray] = scale * normal.x;
        gradientY_[ray] = scale * normal.y;
    }
}

void RimCoverage::add(const Rim& other, const Claim& claim)
{
    const Point centre{other.outline.x, other.outline.y};
    const float sign = other.sign;
    const OutlineMatrix inverse = OutlineMatrix::of(other.outline).inverse();
    const float tolerance = claim.tolerance;
    const float farSide = claim.farSide;
    const float farTolerance = farSide == 0 ? 0 : tolerance;
    const float hiddenBelow = claim.mayHide ? tolerance : -INFINITY;
    for (std::size_t ray = 0; ray < RayCount; ++ray) {
        const Point unit = inverse * Point{x_[ray] - centre.x, y_[ray] - centre.y};
        const Point normal = inverse * unit;
        const float scale = 1 / positiveLengthOf(normal);
        const float distance = (positiveLengthOf(unit) - 1) * positiveLengthOf(unit) * scale; // To first order
        const float cosine = sign * scale * (normal.x * gradientX_[ray] + normal.y * gradientY_[ray]);
        explained_[ray] |= (int{std::abs(distance) < tolerance} & int{cosine > explainedCosine}) |
                           (int{std::abs(distance - farSide) < farTolerance} & int{cosine < -explainedCosine});
        hidden_[ray] |= int{distance < hiddenBelow};
    }
}

Rays RimCoverage::explained() const
{
    return raysOf(explained_);
}

Rays RimCoverage::hidden() const
{
    return raysOf(hidden_);
}

} // namespace ocellus::ops
