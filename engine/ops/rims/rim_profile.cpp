#include "engine/ops/rims/rim_profile.h"

namespace ocellus::ops {
namespace {

/// The central difference itself adds 1/3 to the measured variance.
float blurVarianceOf(const Rim& rim)
{
    const auto pixel = static_cast<float>(1 << rim.level);
    return std::max(rim.variance - 1.0F / 3, 0.0F) * pixel * pixel;
}

/// 0 up to `from`, and 1 from `to` on.
float ramp(float value, float from, float to)
{
    return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

} // namespace

RimProfile RimProfile::of(const Rim& rim)
{
    const auto [x, y, radius, stretch, shear] = rim.outline;
    const float sigma = std::sqrt(rim.variance);
    RimProfile profile{static_cast<float>(1 << rim.level), rim.gradient * sigma};
    // Blur shifts a curved edge inwards by half its variance times the curvature.
    profile.edge = std::sqrt(radius * radius - stretch * stretch - shear * shear) + blurVarianceOf(rim) / (2 * radius);
    profile.toCentre = profile.pixel * rim.gap / 2;

    // A line has a width if its edges are further apart than their blur explains, or it is a large part of the object.
    // The ramps keep equal rings from falling on different sides of a threshold.
    constexpr float hairlineHalfGap = 1.4F; // What the detector's own blur makes of a line with no width
    const float halfGap = std::abs(rim.gap) / 2;
    const float resolved =
        std::max(ramp(halfGap / sigma, 1.6F, 2),
                 ramp(2 * std::abs(profile.toCentre) / (profile.edge + profile.toCentre), 0.2F, 0.3F));
    profile.halfWidth = profile.pixel * std::clamp(3 * (halfGap - hairlineHalfGap), 0.0F, resolved * halfGap);
    return profile;
}

Ellipse RimProfile::ellipseOf(const Rim& rim, float radius) const
{
    const Outline& outline = rim.outline;
    const float a = outline.major();
    const float b = outline.minor();
    const float variance = blurVarianceOf(rim);
    // The fit spreads the shift at each vertex over its surroundings. A tip that is sharper than the blur shifts no
    // more.
    const auto shiftAt = [variance](float along, float across) {
        const float curvature = std::min(along / (across * across), 1 / std::min(2 * std::sqrt(variance), along));
        return variance / 2 * (0.75F * curvature + 0.25F / across);
    };
    const float grown = radius - edge;
    constexpr float minAxis = 0.5F;
    return Ellipse::withAxes({outline.x, outline.y}, std::max(a + shiftAt(a, b) + grown, minAxis),
                             std::max(b + shiftAt(b, a) + grown, minAxis),
                             std::atan2(outline.shear, outline.stretch) / 2 / degree, rim.score);
}

} // namespace ocellus::ops
