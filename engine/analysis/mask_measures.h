#pragma once

#include "engine/analysis/particle_table.h"
#include "engine/data/image.h"

// Measures masks on the host: regions of interest, particles that were corrected by hand, and the reference that the
// kernels are tested against.

namespace ocellus::analysis {

/// A table of one of the two particle schemas, with labels from 1 and without intensities. No mask may be empty.
Table measureMasks(const Schema& schema, std::span<const Mask> masks, Spacing spacing);

/// For each channel. `slices` are in the frame's coordinates. The statistics of no samples are NaN, with a sum of 0.
std::vector<Intensity> intensitiesIn(const Mask& mask, std::span<const Image> slices);

} // namespace ocellus::analysis
