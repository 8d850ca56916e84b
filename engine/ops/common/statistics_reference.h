#pragma once

#include "engine/ops/common/reference.h"
#include "engine/ops/common/statistics.h"

// CPU reference of statistics.h. It uses the same samples and histogram bins as the kernels, since a 1% change of a
// threshold changes the detections.

namespace ocellus::ops::reference {

/// Whether to compute GradientStats::pixelNoise.
enum class PixelNoise { Ignored, Measured };

GradientStats gradientStatsOf(const cv::Mat2f& gradients, const Image& original,
                              PixelNoise pixelNoise = PixelNoise::Ignored);

/// An image's brightness range, and the samples that it was estimated from.
struct Intensities {
    IntensityRange range;
    std::vector<IntensitySample> samples; ///< Without the missing ones
};

Intensities intensitiesOf(const cv::Mat1f& brightness, int lag = 0);

} // namespace ocellus::ops::reference
