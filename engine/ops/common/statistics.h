#pragma once

#include "engine/opencl/recorder.h"

namespace ocellus::ops {

/// An image's noise and contrast, as gradient magnitudes. Mirrors kernels/common/gradient_stats.cl.
struct GradientStats {
    float noise = 0;
    float contrast = 0;
    float pixelNoise = 0;
};

/// One sampled pixel and its neighbourhood. Mirrors kernels/common/intensity_range.cl.
struct alignas(16) IntensitySample {
    float value, min, max, further;
};

/// An image's brightness range, with outliers (min, max) and without (low, high). Mirrors
/// kernels/common/intensity_range.cl.
struct IntensityRange {
    float min = 0, max = 0;
    float low = 0, high = 0;
    float sampledMin = 0, sampledMax = 0;

    bool isInlier(float value) const { return value >= low && value <= high; }
};

/// The halo that the functions below need.
constexpr int statisticsHalo = 2;

/// Estimates the noise and contrast of `smoothed`, ignoring hot pixels, captions and saturation in `original`. If both
/// are the same image, also estimates the pixel noise. Calls Recorder::endPass().
opencl::Buffer<GradientStats> measureGradientStats(opencl::Recorder& recorder, const opencl::DeviceImage& smoothed,
                                                   const opencl::DeviceImage& original);

/// The device buffers that measureIntensities() fills.
struct Intensities {
    opencl::Buffer<IntensityRange> range;
    opencl::Buffer<IntensitySample> samples;
    int sampleCount = 0;
};

/// Samples the image's brightness, and finds its range with and without outliers. Each sample also holds the value
/// `lag` pixels away, which must be within the halo. Calls Recorder::endPass().
Intensities measureIntensities(opencl::Recorder& recorder, const opencl::DeviceImage& image, int lag = 0);

} // namespace ocellus::ops
