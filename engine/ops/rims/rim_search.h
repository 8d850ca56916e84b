#pragma once

#include "engine/data/shapes.h"

#include <vector>

namespace ocellus::ops {

/// What the kernels accept as a rim. Mirrors kernels/rims/pyramid.cl.
struct RimModel {
    /// For each octave, as fractions of a full rim: the votes that a centre needs, the edge points that a radius needs,
    /// and the score that the first fit needs.
    std::array<float, 2> minVotes, minPoints, minRoughScore;
    float minScore; ///< Low enough for a weak rim of an object that has a better one

    float stretch; ///< Of an outline of radius 1 that is round in the scene

    /// How many rays it takes to outweigh the prior that an outline is round: always, and in addition for a short arc.
    float roundPrior, arcPrior;

    float maxAspect;
    float maxExtent; ///< A fit is abandoned if it gets this many of its level's pixels from its hypothesis's centre.
};

/// The rims to look for.
struct RimSearch {
    float minRadius = 0, maxRadius = 0;
    RimModel model{};
    bool usesConics = false; ///< Whether to look for elongated rims too, which takes longer

    /// `leniency` is at most 1, and scales the support that a partly hidden rim needs.
    static RimSearch of(ShapeKind shape, double minRadius, double maxRadius, double leniency, double pixelAspect);
};

/// One level of the image pyramid. Mirrors kernels/rims/pyramid.cl.
struct alignas(16) PyramidLevel {
    Box stored;
    Box core; ///< The part of `stored` that this tile searches
    Size size;
    Point origin{}; ///< Where its first pixel lies in the image. The next is 2^level pixels further.

    /// The radii to try in each octave, in this level's pixels. An octave that is not searched has an empty range.
    std::array<std::int32_t, 2> minRadius{}, maxRadius{};
    std::uint32_t start = 0; ///< In pixels. Its first sample is at `start` times the channels.

    bool isSearched(int octave) const { return minRadius.at(octave) <= maxRadius.at(octave); }
    bool isSearched() const { return isSearched(0) || isSearched(1); }
    std::uint32_t end() const { return start + static_cast<std::uint32_t>(stored.width() * stored.height()); }
};

/// The levels that the search needs. The tiled levels store only `area` of the image, and search only `core`.
std::vector<PyramidLevel> pyramidFor(const RimSearch& search, Size imageSize, const Box& area = {},
                                     const Box& core = {});

/// Converts a box from image coordinates to a pyramid level's.
Box onLevel(const Box& box, int level);

} // namespace ocellus::ops
