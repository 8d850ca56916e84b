#pragma once

#include "engine/ops/particles/regions.h"
#include "engine/ops/particles/voxels_reference.h"

// The CPU reference of `particles`. It works pixel by pixel and in double precision, where the kernels use runs and
// fixed point.

namespace ocellus::ops::particles::reference {

/// See particles::Heights.
struct Shading {
    Plane heights;
    Levels levels;
    Plane darkness{{}}; ///< How far each pixel lies below its smoothed value
};

/// The settings of `particles`.
struct Segmentation {
    Spacing spacing;
    ChannelRange channels;
    Polarity polarity = Polarity::Auto;
    std::optional<double> level;
    bool fillsHoles = true;
    RegionRules rules;
};

/// `cleaned` is `slices` without sensor defects.
Labels segment(std::span<const Image> slices, std::span<const Image> cleaned, const Segmentation& settings);

/// See findRegions().
Labels regionsOf(const Binary& mask, Spacing spacing, const Shading& shading, RegionRules rules);

} // namespace ocellus::ops::particles::reference
