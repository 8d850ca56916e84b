#pragma once

#include "engine/ops/rims/rim.h"
#include "kernels/rims/rim_constants.h"

#include <bitset>

namespace ocellus::ops {

/// A bit for each of a rim's rays.
using Rays = std::bitset<RayCount>;

/// Collects which of a rim's rays other rims explain, and which they hide.
class RimCoverage {
public:
    explicit RimCoverage(const Rim& rim);

    /// What another rim accounts for. Distances are outwards from its outline, in pixels.
    struct Claim {
        float tolerance = 0;
        float farSide = 0;    ///< Where its line has the opposite edge, or 0 to leave that unclaimed
        bool mayHide = false; ///< Whether it hides what lies inside it
    };

    void add(const Rim& other, const Claim& claim);

    /// The rays that lie on another rim's edge, with the same gradient direction.
    Rays explained() const;

    /// The rays that lie inside another rim.
    Rays hidden() const;

private:
    // An array for each member, and integers for flags, let the compiler use vector instructions.
    template <typename Value>
    using PerRay = std::array<Value, RayCount>;

    PerRay<float> x_{}, y_{};
    PerRay<float> gradientX_{}, gradientY_{}; ///< The unit direction in which the image brightens
    PerRay<int> explained_{}, hidden_{};
};

} // namespace ocellus::ops
