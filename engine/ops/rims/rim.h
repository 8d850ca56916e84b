#pragma once

#include <array>
#include <cmath>
#include <cstdint>

// The structs that the host shares with kernels/rims.

namespace ocellus::ops {

/// An ellipse, as the image of the unit circle under the matrix [radius + stretch, shear; shear, radius − stretch]. A
/// circle has no stretch or shear, and a fit is linear in all five members.
struct Outline {
    float x, y, radius, stretch, shear;

    float elongation() const { return std::sqrt(stretch * stretch + shear * shear); }
    float major() const { return radius + elongation(); }
    float minor() const { return radius - elongation(); }
};

/// A closed edge that is round, or the visible part of one. An object may have several.
struct Rim {
    Outline outline;    ///< In the image's pixels. The other lengths are in the level's.
    std::int32_t level; ///< Of the pyramid, on which it was measured
    float sign;         ///< 1 if it brightens outwards in its strongest channel, and otherwise -1
    float score;        ///< The fraction of its visible rays that support it
    float visible;      ///< The fraction of its rays that are in the image
    float gradient;     ///< The mean over the supporting rays, as a fraction of the image's contrast
    float variance;     ///< Of the blur across it
    float samples;      ///< How many independent samples its blur allows
    float significance; ///< Its gradient, in standard errors of the clutter beside it

    /// The distance outwards to an edge of the opposite sign, if the rim is one side of a line. Otherwise 0.
    float gap;

    std::array<std::uint32_t, 2> support; ///< A bit for each ray
    std::int32_t isBright;                ///< Whether the inside is brighter, over all channels
    std::int32_t runsOn;                  ///< Whether its edge continues along the tangent, where its support ends

    bool isSupported(int ray) const { return (support.at(ray / 32) >> (ray % 32) & 1U) != 0; }
};

namespace rim_kernels {

/// A peak of the votes of one octave of radii, in its level's pixels.
struct Centre {
    std::int32_t x, y, level, octave;
};

/// A rim to try, in its level's pixels.
struct Hypothesis {
    Centre centre;
    Outline outline;
    float sign;
};

/// The state of a coarse-to-fine fit. Its rim's outline and gradient are still in its level's units.
struct Refinement {
    Rim rim;
    Centre centre;
    std::int32_t channel;
    float bestScore;
    std::int32_t isActive;
};

/// What one ray across an outline found.
struct Ray {
    float normalX, normalY;
    float offset;   ///< Of the edge from the outline, outwards
    float gradient; ///< 0 if there is no parallel edge, and -1 outside the image or in missing data
    float sideways; ///< The gradient along the outline
    float variance;
    float clutter;            ///< The mean square root of the tangential gradients beside the rim
    float outerGap, innerGap; ///< The distance to an opposite edge, or 0
};

} // namespace rim_kernels
} // namespace ocellus::ops
