// Thresholds an image at a given level, or at one found by Otsu's method ("A threshold selection method from gray-level
// histograms", 1979), ignoring outliers. Groups build the histogram by rows in local memory, one group finds the level,
// and groups then threshold blocks of pixels.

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
#pragma unroll 2
        FOR_LOCAL (run, (extentOf(core).x + RunPixels - 1) / RunPixels) {
            const int2 first = core.xy + (int2)(run * RunPixels, row);
            float values[RunPixels];
            vstore8(brightnessOfRun(samples, extentOf(area).x * extentOf(area).y, channels, indexIn(area, first),
                                    core.z - first.x),
                    0, values);
#pragma unroll
            for (int i = 0; i < RunPixels; ++i) {
                if (isInlier(range, values[i]))
                    atomicIncLocal(bins + quantise((values[i] - range.low) * gain, OtsuBins - 1));
            }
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

// The histogram is searched in a fixed number of chunks, so that the sums do not depend on the group's size.
enum { Chunks = 128, ChunkBins = OtsuBins / Chunks };

// A gap after each chunk puts the bins that the work-items read together into different banks.
static inline uint paddedIndexOf(uint bin)
{
    return bin + bin / ChunkBins;
}

typedef struct {
    ulong2 dark;             // The dark class at the chunk's best split
    int bin;                 // The last of that class, or -1 if the chunk has no split
    float toBest, afterBest; // The growth from the chunk's start to that split, and from there to its end
    float scatter;           // The sum of squared differences from the mean
} ChunkSplit;

typedef struct {
    ulong2 sums[Chunks]; // The count, and the sum of the bins' numbers
    ChunkSplit splits[Chunks];
    Split best;
} SplitScratch;

__attribute__((always_inline)) static inline ChunkSplit bestSplitIn(local const uint* bins, uint chunk, ulong2 dark,
                                                                    ulong2 total, float first, float last)
{
    const float mean = (float)total.y / total.x;
    ChunkSplit best = {.bin = -1};
    for (uint bin = chunk * ChunkBins; bin < (chunk + 1) * ChunkBins; ++bin) {
        const uint count = bins[paddedIndexOf(bin)];
        if (count > 0 && dark.x > 0 && dark.x + count < total.x)
            best.afterBest += growthOfMoving(bin, count, dark, total);
        dark += (ulong)count * (ulong2)(1, bin);
        best.scatter += count * (bin - mean) * (bin - mean);
        if (dark.x > 0 && dark.x < total.x && bin + 0.5F >= first && bin + 0.5F <= last &&
            (best.bin < 0 || best.afterBest > 0))
            best = (ChunkSplit){dark, bin, best.toBest + best.afterBest, 0, best.scatter};
    }
    return best;
}

static inline Split bestOfChunks(local const ChunkSplit* splits, ulong2 total)
{
    int best = -1;
    float growth = 0; // Since the best split
    float scatter = 0;
    enum { Unrolled = GROUP == 1 ? 1 : 8 }; // PoCL 6.0's compiler crashes if it unrolls this loop.
#pragma unroll Unrolled
    for (int chunk = 0; chunk < Chunks; ++chunk) {
        local const ChunkSplit* own = splits + chunk;
        const bool isBetter = own->bin >= 0 && (best < 0 || growth + own->toBest > 0);
        best = isBetter ? chunk : best;
        growth = (isBetter ? 0 : growth + own->toBest) + own->afterBest;
        scatter += own->scatter;
    }
    Split split = {.level = NAN, .mean = (float)total.y / total.x, .variance = scatter / total.x};
    if (best >= 0) {
        const float2 below = convert_float2(splits[best].dark);
        const float2 above = convert_float2(total - splits[best].dark);
        split.level = splits[best].bin + 0.5F;
        split.darkFraction = below.x / total.x;
        split.separation = above.y / above.x - below.y / below.x;
        split.between = split.darkFraction * (above.x / total.x) * split.separation * split.separation;
    }
    return split;
}

// The split with the largest between-class variance, among the levels from `first` to `last`. The whole group must call
// it.
__attribute__((always_inline)) static inline Split bestSplit(local const uint* bins, float first, float last,
                                                             local SplitScratch* scratch)
{
    FOR_LOCAL (chunk, Chunks) {
        ulong2 sums = 0;
        for (uint bin = chunk * ChunkBins; bin < (chunk + 1) * ChunkBins; ++bin)
            sums += (ulong)bins[paddedIndexOf(bin)] * (ulong2)(1, bin);
        scratch->sums[chunk] = sums;
    }
    syncGroup();
    ulong2 total = 0;
    // Work-items without a chunk would only compete for local memory.
    FOR_LOCAL (chunk, Chunks) {
        ulong2 dark = 0;
        total = 0;
#pragma unroll 8
        for (int other = 0; other < Chunks; ++other) {
            total += scratch->sums[other];
            dark = other + 1 == chunk ? total : dark;
        }
        scratch->splits[chunk] = bestSplitIn(bins, chunk, dark, total, first, last);
    }
    syncGroup();
    if (isGroupLeader())
        scratch->best = bestOfChunks(scratch->splits, total);
    syncGroup();
    return scratch->best;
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
__attribute__((always_inline)) static inline float
levelBeyondNoise(local const uint* bins, Split noise, IntensityRange range, bool isAbove, local SplitScratch* scratch)
{
    const float gain = binsPerUnit(range);
    const float limit = noise.mean + (isAbove ? levelToNoise : -levelToNoise) * sqrt(noise.variance);
    const float level = range.low + limit / gain;
    if (isAbove ? range.sampledMax > level : range.sampledMin < level) {
        const Split split = bestSplit(bins, isAbove ? limit : 0, isAbove ? OtsuBins : limit, scratch);
        return isnan(split.level) ? level : range.low + split.level / gain;
    }
    const float halfway = 0.5F * (range.low + noise.mean / gain) + 0.5F * (isAbove ? range.max : range.min);
    return isAbove ? fmax(level, halfway) : fmin(level, halfway);
}

KERNEL_1D void findOtsuLevel(global const uint* restrict histogram, global const IntensityRange* restrict found,
                             global const IntensitySample* restrict samples, int count, int keepsBright,
                             global float* level)
{
    local uint bins[OtsuBins + Chunks];
    local uint counts[Counts];
    local SplitScratch scratch;
    if (count == 0)
        return;
    FOR_LOCAL (bin, OtsuBins)
        bins[paddedIndexOf(bin)] = histogram[bin];
    FOR_LOCAL (i, Counts)
        counts[i] = 0;
    syncGroup();

    const Split split = bestSplit(bins, 0, OtsuBins, &scratch);
    const IntensityRange range = *found;
    const float otsu = range.low + split.level / binsPerUnit(range);
    const float mean = range.low + split.mean / binsPerUnit(range);
    const float far = levelToNoise * sqrt(split.variance) / binsPerUnit(range);
    uint own[Counts] = {0};
#pragma unroll 4
    FOR_LOCAL (i, count) {
        const IntensitySample sample = samples[i];
        const bool isPair = isInlier(range, sample.value) && isInlier(range, sample.further);
#pragma unroll
        for (int classes = 0; classes < PairCounts; ++classes)
            own[classes] += isPair && classes == 2 * (sample.value > otsu) + (sample.further > otsu);
        own[FarBelow] += mean - sample.value > far;
        own[FarAbove] += sample.value - mean > far;
        own[Present] += !isnan(sample.value);
    }
#pragma unroll
    for (int i = 0; i < Counts; ++i)
        atomicAddLocal(counts + i, own[i]);
    syncGroup();

    const uint kept = counts[keepsBright ? FarAbove : FarBelow];
    const uint opposite = counts[keepsBright ? FarBelow : FarAbove];
    const bool isAbove = keepsBright != (opposite > kept && opposite >= minOppositeFraction * counts[Present]);
    float chosen = otsu;
    if (isnan(split.level)) // A constant image has no foreground.
        chosen = keepsBright ? range.high : -INFINITY;
    else if (splitsNoise(split, range, counts))
        chosen = levelBeyondNoise(bins, split, range, isAbove, &scratch);
    if (isGroupLeader())
        *level = chosen;
}

// NaN is on neither side.
KERNEL_1D void applyThreshold(global const SAMPLE* restrict samples, int pixels, int channels,
                              global const float* level, int keepsBright, global uchar* restrict mask)
{
    FOR_EACH_GROUP (block, (pixels + BlockPixels - 1) / BlockPixels) {
        const float limit = *level;
#pragma unroll 4
        FOR_LOCAL (run, BlockPixels / RunPixels) {
            const int first = block * BlockPixels + run * RunPixels;
            const float8 values = brightnessOfRun(samples, pixels, channels, first, pixels - first);
            const uchar8 kept = convert_uchar8((keepsBright ? values > limit : values <= limit) & (int8)MaskValue);
            if (first + RunPixels <= pixels) {
                *(global uchar8*)(mask + first) = kept;
                continue;
            }
            for (int i = 0; first + i < pixels; ++i)
                mask[first + i] = as_ulong(kept) >> 8 * i;
        }
    }
}
