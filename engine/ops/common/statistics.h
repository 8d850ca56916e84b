#pragma once

#include "engine/cl/recorder.h"

namespace ocellus {

/// As in kernels/common/gradient_stats.cl.
struct GradientStats {
    float noise = 0;
    float contrast = 0;
    float pixelNoise = 0;
};

/// As in kernels/common/intensity_range.cl.
struct alignas(16) IntensitySample {
    float value, min, max, further;
};

/// As in kernels/common/intensity_range.cl.
struct IntensityRange {
    float min = 0, max = 0;
    float low = 0, high = 0;
    float sampledMin = 0, sampledMax = 0;

    bool isInlier(float value) const { return value >= low && value <= high; }
};

/// The halo that the functions below need.
constexpr int statisticsHalo = 2;

/// Estimates the noise and contrast of `smoothed`, leaving out the blemishes of `original`. If the two are one image,
/// it also estimates the pixel noise. It ends the pass.
Buffer<GradientStats> measureGradientStats(Recorder& recorder, const DeviceImage& smoothed,
                                           const DeviceImage& original);

struct Intensities {
    Buffer<IntensityRange> range;
    Buffer<IntensitySample> samples;
    int sampleCount = 0;
};

/// Samples the image's brightness, and finds its range with and without outliers. Each sample also holds the pixel
/// `lag` further on, which must be within the halo. It ends the pass.
Intensities measureIntensities(Recorder& recorder, const DeviceImage& image, int lag = 0);

} // namespace ocellus
