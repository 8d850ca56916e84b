#pragma once

#include "engine/ops/particles/runs.h"

namespace ocellus::ops::particles {

/// The Euclidean distance from each pixel of the tile's area to the mask's nearest zero, or `ifNoZero`. It is exact in
/// an image. In a volume, it looks slicesSearchedForZeros() to either side.
DeviceImage distanceTransform(Recorder& recorder, const Slab& slab, Spacing spacing, Words bits, float ifNoZero);

int slicesSearchedForZeros(Spacing spacing);

} // namespace ocellus::ops::particles
