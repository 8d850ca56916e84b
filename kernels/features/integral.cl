// Computes the integral image, with a leading row and column of zeros, and the image's variance without outliers.
//
// Sums are 32-bit and may wrap: the difference of four corners is still exact whenever the box's own sum fits. So any
// image size works, and precision does not drop far from the origin, as it would with floats.
//
// A group scans one row in local memory, RUN pixels per work-item. Columns are scanned in bands of BAND rows, one
// work-item per column and band, so that reads coalesce and there are enough work-items to fill a GPU.

#include "kernels/common/box.cl"
#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"
#include "kernels/common/intensity_range.cl"
#include "kernels/features/surf_constants.h"

// Moments are the sum of the inliers' levels, the sum of their squares, the sum of some residuals, and two counts in
// one word.
#define ONE_INLIER 1UL
#define ONE_RESIDUAL (1UL << 32)

// Returns the moments of one residual, or none if it touches an outlier. The residual is not zero for noise, but is for
// smooth shading and for horizontal or vertical edges.
static inline ulong2 residualAt(global const SAMPLE* samples, int2 size, int channels, int pixel, IntensityRange range,
                                float lowest, float gain)
{
    int sum = 0;
    bool areInliers = true;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const float value = brightness(samples, size.x * size.y, channels, pixel + (i / 3 - 1) * size.x + i % 3 - 1);
        sum += (i / 3 == 1 ? -2 : 1) * (i % 3 == 1 ? -2 : 1) * (int)quantise((value - lowest) * gain, MaxQuantised);
        areInliers &= isInlier(range, value);
    }
    return areInliers ? (ulong2)(abs(sum), ONE_RESIDUAL) : (ulong2)0;
}

// Only the group leader gets the result.
static inline ulong4 addUpMoments(ulong4 moments, local ulong4* parts)
{
    const int item = get_local_id(0);
    for (int count = GROUP; count > 1; count = (count + 1) / 2) {
        const int kept = (count + 1) / 2;
        if (item >= kept && item < count)
            parts[item] = moments;
        syncGroup();
        if (item + kept < count)
            moments += parts[item + kept];
    }
    return moments;
}

// An in-place inclusive prefix sum, starting from `carried`.
static inline void scanLevels(local uint* levels, int count, uint carried, local uint* sums)
{
    const int item = get_local_id(0);
    const int stop = min((item + 1) * RUN, count);
    uint own = 0;
    for (int i = item * RUN; GROUP > 1 && i < stop; ++i)
        own += levels[i];

    // Each iteration doubles the number of work-items summed (Hillis and Steele, 1986).
    uint upToOwn = own;
    for (int stride = 1; stride < GROUP; stride *= 2) {
        sums[item] = upToOwn;
        syncGroup();
        upToOwn += item >= stride ? sums[item - stride] : 0;
        syncGroup();
    }
    uint sum = carried + upToOwn - own;
    for (int i = item * RUN; i < stop; ++i)
        levels[i] = sum += levels[i];
}

// Also computes the moments of each row's part in the core. The launch's second plane, if any, counts missing pixels.
KERNEL_1D void sumRows(global const SAMPLE* restrict samples, Box area, int channels, Box core,
                       global const IntensityRange* found, global uint* restrict integral, global ulong4* rowMoments)
{
    local uint levels[GROUP * RUN];
    local uint sums[GROUP];
    local ulong4 parts[GROUP];
    const int width = extentOf(area).x;
    const int height = extentOf(area).y;
    const int y = get_group_id(0);
    const bool countsMissing = MAY_BE_MISSING && get_global_id(1) == 1;
    const IntensityRange range = *found;
    const float headroom = outlierHeadroom * (range.high - range.low);
    const float lowest = fmax(range.min, range.low - headroom);
    const float gain = gainOf(lowest, fmin(range.max, range.high + headroom), MaxQuantised);

    global uint* row = integral + (countsMissing * (height + 1) + y + 1) * (width + 1) + 1;
    uint carried = 0;
    ulong4 moments = 0;
    for (int left = 0; left < width; left += GROUP * RUN) {
        const int count = min(GROUP * RUN, width - left);
#pragma unroll 4
        FOR_LOCAL (i, count) {
            const float value = brightness(samples, width * height, channels, y * width + left + i);
            const uint level = levels[i] =
                countsMissing ? isnan(value) : quantise((value - lowest) * gain, MaxQuantised);
            if (inBox(core, area.xy + (int2)(left + i, y)) && isInlier(range, value))
                moments += (ulong4)(level, level * level, 0, ONE_INLIER);
        }
        syncGroup();
        scanLevels(levels, count, carried, sums);
        syncGroup();
        FOR_LOCAL (i, count)
            row[left + i] = levels[i];
        carried = levels[count - 1];
        syncGroup();
    }
    const Box inner = (Box)(max(core.xy, area.xy + 1), min(core.zw, area.zw - 1));
    const int first = core.x / NoiseSpacing * NoiseSpacing + (area.y + y) % NoiseSpacing;
    FOR_LOCAL (i, extentOf(core).x / NoiseSpacing + 2) {
        const int2 pixel = (int2)(first + i * NoiseSpacing, area.y + y);
        if (inBox(inner, pixel))
            moments.zw += residualAt(samples, extentOf(area), channels, indexIn(area, pixel), range, lowest, gain);
    }
    moments = addUpMoments(moments, parts);
    if (isGroupLeader())
        row[-1] = 0;
    if (isGroupLeader() && !countsMissing)
        rowMoments[y] = moments;
}

KERNEL_2D void sumBands(global const uint* restrict integral, int width, int height, global uint* restrict bandSums)
{
    const int x = get_global_id(0);
    const int band = get_global_id(1);
    if (x > width || band * BAND >= height)
        return;
    integral += get_global_id(2) * (width + 1) * (height + 1);
    bandSums += get_global_id(2) * (width + 1) * ((height + BAND - 1) / BAND);
    uint sum = 0;
    for (int y = band * BAND; y < min((band + 1) * BAND, height); ++y)
        sum += integral[(y + 1) * (width + 1) + x];
    bandSums[band * (width + 1) + x] = sum;
}

KERNEL_2D void sumColumns(global uint* restrict integral, int width, int height, global const uint* restrict bandSums)
{
    const int x = get_global_id(0);
    const int band = get_global_id(1);
    if (x > width || band * BAND >= height)
        return;
    integral += get_global_id(2) * (width + 1) * (height + 1);
    bandSums += get_global_id(2) * (width + 1) * ((height + BAND - 1) / BAND);
    if (band == 0)
        integral[x] = 0;
    uint sum = 0;
    for (int above = 0; above < band; ++above)
        sum += bandSums[above * (width + 1) + x];
    for (int y = band * BAND; y < min((band + 1) * BAND, height); ++y) {
        sum += integral[(y + 1) * (width + 1) + x];
        integral[(y + 1) * (width + 1) + x] = sum;
    }
}

// Each tile adds to `total`, so the variances of the image and of its noise are valid after the last tile.
KERNEL_1D void findVariance(global const ulong4* rowMoments, int height, Box core, global ulong4* total,
                            global float2* variances)
{
    local ulong4 parts[GROUP];
    ulong4 moments = 0;
    FOR_LOCAL (y, height)
        moments += rowMoments[y];
    moments = addUpMoments(moments, parts);
    if (!isGroupLeader() || height == 0)
        return;
    if (core.x > 0 || core.y > 0)
        moments += *total;
    *total = moments;
    // Computed in integers about the rounded mean, to avoid cancellation.
    const ulong pixels = max(moments.w % ONE_RESIDUAL, 1UL);
    const ulong middle = (moments.x + pixels / 2) / pixels;
    const float rest = (float)(long)(moments.x - middle * pixels) / pixels;
    const float noise = (float)moments.z / max(moments.w / ONE_RESIDUAL, 1UL) / residualToNoise;
    *variances = (float2)((float)(moments.y + middle * middle * pixels - 2 * middle * moments.x) / pixels - rest * rest,
                          noise * noise);
}
