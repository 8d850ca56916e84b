// Measures a picture's noise and contrast from a histogram of its slopes, so that thresholds need no setting and mean
// the same at every bit depth. Groups count a sparse grid of pixels in local memory; one group then reads the
// quantiles.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"
#include "kernels/common/slope_levels.cl"
#include "kernels/common/sobel.cl"
#include "kernels/common/statistics_rules.h"

GROUP_KERNEL void countSlopes(global const SAMPLE* samples, Box area, int channels, Box core, int stride,
                              global uint* histogram)
{
    local uint bins[SlopeBins];
    FOR_SHARE (bin, SlopeBins)
        bins[bin] = 0;
    syncGroup();

    // Every row is visited, each starting further along, so that no level or upright edge falls between the samples.
    const Picture picture = {samples, extentOf(area).x, extentOf(area).y, channels};
    const int first = stride > 0 ? core.x / stride : 0;
    const int perRow = stride > 0 ? (core.z - 1) / stride - first + 1 : 0;
    FOR_EACH_ITEM (i, perRow * extentOf(core).y) {
        const int y = core.y + i / perRow;
        const int x = (first + i % perRow) * stride + y % stride;
        const float slope =
            inBox(core, (int2)(x, y)) ? sizeOf(strongestSobel(picture, x - area.x, y - area.y)) / sobelGain : 0;
        // Exact zeros are padding or saturation, and say nothing about the noise.
        if (slope > 0 && isfinite(slope))
            countLocally(bins + (as_uint(slope) >> SlopeBinShift));
    }
    syncGroup();

    FOR_SHARE (bin, SlopeBins) {
        if (bins[bin] > 0)
            atomic_add(histogram + bin, bins[bin]);
    }
}

enum { Sections = 64, SectionBins = SlopeBins / Sections };

// The slope of that rank, which must lie in the section.
static inline float slopeOfRank(local const uint* bins, int section, uint below, float rank)
{
    uint bin = section * SectionBins;
    for (; below + bins[bin] < rank; ++bin)
        below += bins[bin];
    return mix(as_float(bin << SlopeBinShift), as_float((bin + 1) << SlopeBinShift), (rank - below) / bins[bin]);
}

// A work-item takes a section of the bins, and reads a quantile if that lies there.
GROUP_KERNEL void readSlopeLevels(global const uint* restrict histogram, global SlopeLevels* levels)
{
    local uint bins[SlopeBins];
    local uint sections[Sections];
#pragma unroll 8
    FOR_SHARE (bin, SlopeBins)
        bins[bin] = histogram[bin];
    syncGroup();
    FOR_SHARE (section, Sections) {
        uint count = 0;
        for (int bin = 0; bin < SectionBins; ++bin)
            count += bins[section * SectionBins + (bin + section) % SectionBins];
        sections[section] = count;
    }
    syncGroup();
    FOR_SHARE (section, Sections) {
        uint below = 0;
        uint total = 0;
        for (int other = 0; other < Sections; ++other) {
            below += other < section ? sections[other] : 0;
            total += sections[other];
        }
        const float2 ranks = (float2)(noiseQuantile, contrastQuantile) * (float)total;
        const int2 isHere = ranks > (float)below && ranks <= (float)(below + sections[section]);
        if (isHere.x)
            levels->noise = slopeOfRank(bins, section, below, ranks.x) / noiseAtQuantile;
        if (isHere.y)
            levels->contrast = slopeOfRank(bins, section, below, ranks.y);
        if (total == 0 && section == 0)
            levels->noise = levels->contrast = 0;
    }
}
