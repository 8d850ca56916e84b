#pragma once

#include "engine/ops/common/statistics.h"

// Preparing an image for a detector, so that hot pixels and missing data change nothing but their own pixels.

namespace ocellus {

/// A line detector must not replace columns and rows, which may be what it looks for.
enum class Defects : std::int32_t { Pixels, PixelsAndLines };

/// The halo that replaceDefects() needs.
int defectHalo(Defects defects);

/// Replaces isolated hot, dead and missing pixels by the mean of their neighbours. An 8-bit image is returned as it is:
/// it has no missing data, and too small a range for a hot pixel to outweigh an edge.
///
/// Without `range`, it measures the input's, and ends the pass.
DeviceImage replaceDefects(Recorder& recorder, const DeviceImage& input, Defects defects,
                           std::optional<Buffer<IntensityRange>> range = {});

/// A Gaussian blur into `output` that leaves NaN out of its sums. A pixel is NaN after it only if it was before.
void blurPresentPixels(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, double sigma);

namespace reference {

Image replaceDefects(const Image& input, Defects defects);

} // namespace reference
} // namespace ocellus
