// Makes a mask of the pixels on one side of a level, which is given or is found by Otsu's method ("A threshold
// selection method from gray-level histograms", 1979). Groups count rows in local memory, and a work-item then marks
// one pixel.

#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"
#include "kernels/prepare/threshold_rules.h"

static inline uint binOf(float value, global const uint* extremes)
{
    return levelOf((value - leastOf(extremes)) * gainOf(extremes, OtsuBins - 1), OtsuBins - 1);
}

GROUP_KERNEL void countBrightness(global const SAMPLE* restrict samples, int width, int height, int channels,
                                  global const uint* restrict extremes, global uint* histogram)
{
    local uint bins[OtsuBins];
    FOR_SHARE (bin, OtsuBins)
        bins[bin] = 0;
    syncGroup();
    FOR_EACH_GROUP (y, height) {
        FOR_SHARE (x, width) {
            const float value = brightness(samples, width * height, channels, y * width + x);
            if (isfinite(value))
                countLocally(bins + binOf(value, extremes));
        }
    }
    syncGroup();
    FOR_SHARE (bin, OtsuBins) {
        if (bins[bin] > 0)
            atomic_add(histogram + bin, bins[bin]);
    }
}

// How much the sum of squares between the classes grows when a bin joins the dark one. Near the best split, the sums
// themselves differ by less than a float can tell.
static inline float growthOfMoving(uint bin, uint count, ulong2 dark, ulong2 total)
{
    const float2 below = convert_float2(dark);
    const float2 above = convert_float2(total - dark);
    const float fromDark = bin - below.y / below.x;
    const float fromBright = above.y / above.x - bin;
    return count * (above.x / (total.x - dark.x - count) * fromBright * fromBright -
                    below.x / (dark.x + count) * fromDark * fromDark);
}

// The level is the top of the bin that parts the histogram with the most variance between its two sides.
GROUP_KERNEL void findOtsuLevel(global const uint* restrict histogram, global const uint* extremes, global float* level)
{
    if (!leadsGroup())
        return;
    ulong2 total = 0; // The count, and the sum of the bins' numbers
    for (uint bin = 0; bin < OtsuBins; ++bin)
        total += (ulong)histogram[bin] * (ulong2)(1, bin);

    ulong2 dark = 0;
    bool hasSplit = false;
    float growth = 0; // Since the best split
    *level = mostOf(extremes);
    for (uint bin = 0; bin < OtsuBins; ++bin) {
        if (histogram[bin] > 0 && hasSplit)
            growth += growthOfMoving(bin, histogram[bin], dark, total);
        dark += (ulong)histogram[bin] * (ulong2)(1, bin);
        if (histogram[bin] == 0 || dark.x == total.x)
            continue;
        if (!hasSplit || growth > 0) {
            hasSplit = true;
            growth = 0;
            *level = leastOf(extremes) + (bin + 0.5F) / gainOf(extremes, OtsuBins - 1);
        }
    }
}

// NaN is on neither side.
PLANE_KERNEL void markPixels(global const SAMPLE* restrict samples, int width, int height, int channels,
                             global const float* level, int keepsBright, global uchar* restrict mask)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const float value = brightness(samples, width * height, channels, y * width + x);
    mask[y * width + x] = (keepsBright ? value > *level : value <= *level) ? MaskValue : 0;
}
