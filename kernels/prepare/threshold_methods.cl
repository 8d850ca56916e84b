// More ways to choose a level from the histogram of threshold.cl, each by one group, and the local threshold.

#include "kernels/common/brightness.cl"
#include "kernels/common/gradient_stats.cl"
#include "kernels/common/group.cl"
#include "kernels/common/intensity_range.cl"
#include "kernels/prepare/threshold_constants.h"

// A constant image has no foreground.
static inline float levelAboveBin(int bin, IntensityRange range, int keepsBright)
{
    const float gain = gainOf(range.low, range.high, OtsuBins - 1);
    return gain > 0 ? range.low + (bin + 0.5F) / gain : keepsBright ? range.high : -INFINITY;
}

// Li and Tam, "An iterative algorithm for minimum cross entropy thresholding" (1998), starting from the mean.
KERNEL_1D void findLiLevel(global const uint* restrict histogram, int bins, global const IntensityRange* restrict range,
                           int keepsBright, global float* level)
{
    local ReduceScratch reduction;
    int split = -1;
    for (int round = 0; round < LiRounds; ++round) {
        float8 sums = 0;
        FOR_LOCAL (bin, bins) {
            const float2 own = histogram[bin] * (float2)(1, bin);
            sums.lo += bin <= split ? (float4)(own, 0, 0) : (float4)(0, 0, own);
        }
        sums = groupReduceSum(sums, &reduction);
        const float dark = sums.s1 / sums.s0;
        const float bright = sums.s3 / sums.s2;
        if (round == 0 ? bright >= 0 : dark > 0 && bright > dark)
            split = round == 0 ? bright : (bright - dark) / log(bright / dark);
    }
    if (isGroupLeader())
        *level = levelAboveBin(split, *range, keepsBright);
}

// Zack, Rogers and Latt, "Automatic measurement of sister chromatid exchange frequency" (1977): the bin that lies
// furthest below the line from the peak to the end of the longer tail. Empty bins are gaps between whole numbers.
KERNEL_1D void findTriangleLevel(global const uint* restrict histogram, int bins,
                                 global const IntensityRange* restrict range, int keepsBright, global float* level)
{
    enum { Pooled = OtsuBins / TriangleBins };
    local uint counts[TriangleBins];
    FOR_LOCAL (bin, TriangleBins) {
        uint sum = 0;
        for (int i = 0; i < bins / TriangleBins; ++i)
            sum += histogram[bin * Pooled + i];
        counts[bin] = sum;
    }
    syncGroup();
    if (!isGroupLeader())
        return;
    int peak = 0;
    for (int bin = 0; bin < TriangleBins; ++bin)
        peak = counts[bin] > counts[peak] ? bin : peak;
    const int step = peak < TriangleBins / 2 ? 1 : -1;
    const int length = step > 0 ? TriangleBins - 1 - peak : peak;
    int best = peak;
    long deepest = 0;
    for (int i = 1; i < length; ++i) {
        const uint count = counts[peak + step * i];
        const long depth = count > 0 ? (long)counts[peak] * (length - i) - (long)count * length : 0;
        best = depth > deepest ? peak + step * i : best;
        deepest = max(depth, deepest);
    }
    *level = levelAboveBin((step > 0 ? best + 1 : best) * Pooled - 1, *range, keepsBright);
}

// A work-item takes one pixel.
KERNEL_2D void copyBrightness(global const SAMPLE* restrict samples, int width, int height, int channels,
                              global float* restrict plane)
{
    const int pixel = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < height)
        plane[pixel] = brightness(samples, width * height, channels, pixel);
}

// Keeps the pixels that differ from the local mean by more than `gain` times the pixel noise. A work-item takes one
// pixel.
KERNEL_2D void applyLocalThreshold(global const float* restrict values, global const float* restrict means, int width,
                                   int height, global const GradientStats* restrict stats, float gain, int keepsBright,
                                   global uchar* restrict mask)
{
    const int pixel = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) >= width || get_global_id(1) >= height)
        return;
    const float mean = means[pixel];
    const float excess = values[pixel] - mean;
    mask[pixel] =
        (keepsBright ? excess : -excess) > gain * stats->pixelNoise + meanRounding * fabs(mean) ? MaskValue : 0;
}
