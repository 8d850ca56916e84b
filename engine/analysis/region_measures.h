#pragma once

#include "engine/analysis/particle_table.h"
#include "engine/data/frame.h"

namespace ocellus::analysis {

/// What one region of interest holds in one frame.
struct RegionMeasure {
    int number = 0;       ///< Of the region, counting from 1
    std::size_t area = 0; ///< The frame's pixels whose centres are inside it, and in no excluded region
    std::vector<Intensity> channels;
};

/// Measures each region that is not excluded. `image` must be in the frame's coordinates.
std::vector<RegionMeasure> measureRegions(std::span<const Region> regions, const Image& image);

/// Whether the pixels that regions are measured in are still in the frame's coordinates.
bool canMeasureRegions(const FrameResult& result);

/// Measures the result's regions in its unfiltered frame or, after `align` or a step across slices, in its image.
/// Throws unless canMeasureRegions().
std::vector<RegionMeasure> measureRegions(const FrameResult& result);

} // namespace ocellus::analysis
