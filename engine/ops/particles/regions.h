#pragma once

#include "engine/ops/particles/foreground.h"

// Splits a mask into particles. The structs mirror kernels/particles/regions.cl, which explains them.

namespace ocellus::ops::particles {

/// A basin of the watershed, or several that were merged.
struct Basin {
    std::array<std::uint64_t, 14> sums;
    std::uint32_t radius, firstRun, isOnBorder, root, pass, passHeight;
};

/// Two neighbouring pixels of different basins.
struct Contact {
    std::uint32_t a, b;
    float distance, height;
};

/// What a region must pass to be kept: its area, the strength of its outline, and its size relative to the others.
enum class RegionCheck : std::int32_t { OnlyArea, AreaAndEdges, AreaEdgesAndSize };

/// How a mask becomes particles.
struct RegionRules {
    bool splits = true;
    std::uint32_t minArea = 0;
    RegionCheck check = RegionCheck::OnlyArea;
};

/// Without `heights`, it splits by shape alone. Calls Recorder::endPass().
Components findRegions(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits,
                       const std::optional<Heights>& heights, RegionRules rules);

/// How far around a pixel findRegions() reads its own images, in steps of that many pixels.
int regionHalo(float step);

/// What stands in for the distance in a slice that has no background.
float longestDistanceIn(GridSize size);

} // namespace ocellus::ops::particles
