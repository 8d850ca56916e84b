#pragma once

#include "engine/ops/common/reference.h"
#include "engine/ops/common/statistics.h"

// The estimates of statistics.h on the CPU. They take the kernels' samples and histogram bins, since thresholds that
// differ by 1% find different things.

namespace ocellus::reference {

enum class PixelNoise { Ignored, Measured };

GradientStats gradientStatsOf(const cv::Mat2f& gradients, const Image& original,
                              PixelNoise pixelNoise = PixelNoise::Ignored);

struct Intensities {
    IntensityRange range;
    std::vector<IntensitySample> samples; ///< Without the missing ones
};

Intensities intensitiesOf(const cv::Mat1f& brightness, int lag = 0);

} // namespace ocellus::reference
