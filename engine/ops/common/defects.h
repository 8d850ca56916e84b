#pragma once

#include "engine/ops/common/statistics.h"

// Preprocessing for detectors, so that hot pixels and missing data do not affect their surroundings.

namespace ocellus::ops {

/// Which sensor defects to replace. A line detector must keep bad columns and rows: they may be the lines it looks for.
enum class Defects : std::int32_t { Pixels, PixelsAndLines };

/// The halo that replaceDefects() needs.
int defectHalo(Defects defects);

/// Replaces isolated hot, dead and missing pixels by the mean of their neighbours. An 8-bit image is returned
/// unchanged: it has no missing data, and its range is too small for a hot pixel to outweigh an edge.
///
/// Without `range`, this measures the input's range and calls Recorder::endPass().
opencl::DeviceImage replaceDefects(opencl::Recorder& recorder, const opencl::DeviceImage& input, Defects defects,
                                   std::optional<opencl::Buffer<IntensityRange>> range = {});

/// Gaussian blur into `output` that ignores NaN. An output pixel is NaN only if the input pixel is.
void blurPresentPixels(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
                       double sigma);

namespace reference {

Image replaceDefects(const Image& input, Defects defects);

} // namespace reference
} // namespace ocellus::ops
