// Thresholds an image at a given level, or at one found by Otsu's method ("A threshold selection method from gray-level
// histograms", 1979), ignoring outliers. Groups build the histogram by rows in local memory, one group finds the level,
// and a work-item then thresholds one pixel.

#include "kernels/common/box.cl"
#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"
#include "kernels/common/intensity_range.cl"
#include "kernels/prepare/threshold_constants.h"

static inline float binsPerUnit(IntensityRange range)
{
    return gainOf(range.low, range.high, OtsuBins - 1);
}

KERNEL_1D void countBrightness(global const SAMPLE* restrict samples, Box area, int channels, Box core,
                               global const IntensityRange* restrict found, global uint* histogram)
{
    local uint bins[OtsuBins];
    FOR_LOCAL (bin, OtsuBins)
        bins[bin] = 0;
    syncGroup();

    const IntensityRange range = *found;
    const float gain = binsPerUnit(range);
    FOR_EACH_GROUP (row, extentOf(core).y) {
        FOR_LOCAL (column, extentOf(core).x) {
            const float value = brightness(samples, extentOf(area).x * extentOf(area).y, channels,
                                           indexIn(area, core.xy + (int2)(column, row)));
            if (isInlier(range, value))
                atomicIncLocal(bins + quantise((value - range.low) * gain, OtsuBins - 1));
        }
    }
    syncGroup();

    FOR_LOCAL (bin, OtsuBins) {
        if (bins[bin] > 0)
            atomic_add(histogram + bin, bins[bin]);
    }
}

// A split of the histogram into a dark and a bright class, in units of bins.
typedef struct {
    float level;        // The top of the dark class's last bin; NaN if there is no split
    float darkFraction; // Of the pixels
    float separation;   // Between the means of the classes
    float between;      // The variance between the classes
    float mean, variance;
} Split;

// The change in the between-class sum of squares when a bin moves to the dark class. Near the best split, the sums
// themselves differ by less than float precision.
static inline float growthOfMoving(uint bin, uint count, ulong2 dark, ulong2 total)
{
    const float2 below = convert_float2(dark);
    const float2 above = convert_float2(total - dark);
    const float fromDark = bin - below.y / below.x;
    const float fromBright = above.y / above.x - bin;
    return count * (above.x / (total.x - dark.x - count) * fromBright * fromBright -
                    below.x / (dark.x + count) * fromDark * fromDark);
}

// The split with the largest between-class variance, among the levels from `first` to `last`.
__attribute__((always_inline)) static inline Split bestSplit(local const uint* bins, float first, float last)
{
    ulong2 total = 0; // The count, and the sum of the bins' numbers
    for (uint bin = 0; bin < OtsuBins; ++bin)
        total += (ulong)bins[bin] * (ulong2)(1, bin);

    Split best = {.level = NAN, .mean = (float)total.y / total.x};
    ulong2 dark = 0;
    float growth = 0; // Since the best split
    for (uint bin = 0; bin < OtsuBins; ++bin) {
        const bool hasSplit = !isnan(best.level);
        if (bins[bin] > 0 && hasSplit)
            growth += growthOfMoving(bin, bins[bin], dark, total);
        dark += (ulong)bins[bin] * (ulong2)(1, bin);
        best.variance += bins[bin] * (bin - best.mean) * (bin - best.mean);
        if (dark.x == 0 || dark.x == total.x || bin + 0.5F < first || bin + 0.5F > last || (hasSplit && growth <= 0))
            continue;
        growth = 0;
        const float2 below = convert_float2(dark);
        const float2 above = convert_float2(total - dark);
        best.level = bin + 0.5F;
        best.darkFraction = below.x / total.x;
        best.separation = above.y / above.x - below.y / below.x;
        best.between = best.darkFraction * (above.x / total.x) * best.separation * best.separation;
    }
    best.variance /= total.x;
    return best;
}

// Counts of samples: pairs of inliers by their two classes, those far below and far above the mean, and all.
enum { PairCounts = 4, FarBelow = PairCounts, FarAbove, Present, Counts };

__attribute__((always_inline)) static inline bool splitsNoise(Split split, IntensityRange range,
                                                              local const uint* counts)
{
    const float4 pairs = convert_float4(vload4(0, counts));
    const float byChance = (pairs.x + pairs.y) * (pairs.y + pairs.w) + (pairs.x + pairs.z) * (pairs.z + pairs.w);
    if (!(2 * (pairs.x * pairs.w - pairs.y * pairs.z) <= maxNoiseKappa * byChance))
        return false;
    const bool isMask = range.min == 0 && range.max == 1;
    if (sizeof(SAMPLE) < sizeof(float) && !isMask && split.separation < maxNoiseCounts * binsPerUnit(range))
        return true;
    return min(split.darkFraction, 1 - split.darkFraction) >= minNoiseClassFraction &&
           split.between <= maxNoiseSeparability * split.variance;
}

// For an image of noise, whose objects, if any, are too few for Otsu's method or were rejected as outliers.
__attribute__((always_inline)) static inline float levelBeyondNoise(local const uint* bins, Split noise,
                                                                    IntensityRange range, bool isAbove)
{
    const float gain = binsPerUnit(range);
    const float limit = noise.mean + (isAbove ? levelToNoise : -levelToNoise) * sqrt(noise.variance);
    const float level = range.low + limit / gain;
    if (isAbove ? range.sampledMax > level : range.sampledMin < level) {
        const Split split = bestSplit(bins, isAbove ? limit : 0, isAbove ? OtsuBins : limit);
        return isnan(split.level) ? level : range.low + split.level / gain;
    }
    const float halfway = 0.5F * (range.low + noise.mean / gain) + 0.5F * (isAbove ? range.max : range.min);
    return isAbove ? fmax(level, halfway) : fmin(level, halfway);
}

KERNEL_1D void findOtsuLevel(global const uint* restrict histogram, global const IntensityRange* restrict found,
                             global const IntensitySample* restrict samples, int count, int keepsBright,
                             global float* level)
{
    local uint bins[OtsuBins];
    local uint counts[Counts];
    local Split shared;
    if (count == 0)
        return;
    FOR_LOCAL (bin, OtsuBins)
        bins[bin] = histogram[bin];
    FOR_LOCAL (i, Counts)
        counts[i] = 0;
    syncGroup();
    if (isGroupLeader())
        shared = bestSplit(bins, 0, OtsuBins);
    syncGroup();

    const Split split = shared;
    const IntensityRange range = *found;
    const float otsu = range.low + split.level / binsPerUnit(range);
    const float mean = range.low + split.mean / binsPerUnit(range);
    const float far = levelToNoise * sqrt(split.variance) / binsPerUnit(range);
    FOR_LOCAL (i, count) {
        const IntensitySample sample = samples[i];
        if (isInlier(range, sample.value) && isInlier(range, sample.further))
            atomicIncLocal(counts + 2 * (sample.value > otsu) + (sample.further > otsu));
        if (fabs(sample.value - mean) > far)
            atomicIncLocal(counts + (sample.value > mean ? FarAbove : FarBelow));
        if (!isnan(sample.value))
            atomicIncLocal(counts + Present);
    }
    syncGroup();
    if (!isGroupLeader())
        return;

    const uint kept = counts[keepsBright ? FarAbove : FarBelow];
    const uint opposite = counts[keepsBright ? FarBelow : FarAbove];
    const bool isAbove = keepsBright != (opposite > kept && opposite >= minOppositeFraction * counts[Present]);
    if (isnan(split.level)) // A constant image has no foreground.
        *level = keepsBright ? range.high : -INFINITY;
    else
        *level = splitsNoise(split, range, counts) ? levelBeyondNoise(bins, split, range, isAbove) : otsu;
}

// NaN is on neither side.
KERNEL_2D void applyThreshold(global const SAMPLE* restrict samples, int width, int height, int channels,
                              global const float* level, int keepsBright, global uchar* restrict mask)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const float value = brightness(samples, width * height, channels, y * width + x);
    mask[y * width + x] = (keepsBright ? value > *level : value <= *level) ? MaskValue : 0;
}
