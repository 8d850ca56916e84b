// Finds an image's brightness range, with and without hot pixels, captions and saturation.
//
// Groups scan whole rows for the min and max, and work-items take the samples. One group then analyses the samples.

#include "kernels/common/box.cl"
#include "kernels/common/brightness.cl"
#include "kernels/common/intensity_range.cl"
#include "kernels/common/log_histogram.cl"
#include "kernels/common/neighbours.cl"

// Every pixel of a small image. Otherwise the R2 sequence (Roberts, 2018), of which any prefix is spread evenly.
static inline int2 samplePosition(uint i, int2 size)
{
    if (size.x * size.y <= IntensitySamples)
        return (int2)(i % size.x, i / size.x);
    return as_int2(mul_hi(i * (uint2)(0xC13FA9A9U, 0x91E10DA5U), as_uint2(size)));
}

static inline IntensitySample sampleAt(global const SAMPLE* image, int2 size, int channels, int2 pixel, int2 further)
{
    const int pixels = size.x * size.y;
    float values[8];
#pragma unroll
    for (int i = 0; i < 8; ++i)
        values[i] = brightness(image, pixels, channels, neighbourIndex(pixel, size, i));
    const float own = brightness(image, pixels, channels, pixel.y * size.x + pixel.x);
    const Neighbours near = orderNeighbours(values);
    float2 extremes = (float2)(near.max, -near.min);
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const int2 adjacent = clamp(pixel + (int2)(i % 3 - 1, i / 3 - 1), (int2)0, size - 1);
        extremes =
            fmax(extremes, (float2)(1, -1) * brightness(image, pixels, channels, adjacent.y * size.x + adjacent.x));
    }
    const float margin = maxSampleToSpread * (near.high - near.low);
    return (IntensitySample){isfinite(own + margin) ? clamp(own, near.low - margin, near.high + margin) : NAN,
                             -extremes.y, touchesPlateau(near) ? INFINITY : extremes.x,
                             brightness(image, pixels, channels, further.y * size.x + further.x)};
}

// Only the group leader gets the result.
__attribute__((always_inline)) static inline float4 groupReduceMax(float4 values, local float4* parts)
{
    const int item = get_local_id(0);
    for (int count = GROUP; count > 1; count = (count + 1) / 2) {
        const int kept = (count + 1) / 2;
        if (item >= kept && item < count)
            parts[item] = values;
        syncGroup();
        if (item + kept < count)
            values = max(values, parts[item + kept]);
    }
    return values;
}

// `extremes` starts as zeros, and ends as floatToOrderedUint() of the max and of minus the min.
KERNEL_1D void sampleIntensities(global const SAMPLE* restrict image, Box area, int channels, Box core, int2 size,
                                 int lag, int count, global IntensitySample* restrict samples, global uint* extremes)
{
    local float4 parts[GROUP];
    const int2 stored = extentOf(area);
    FOR_EACH_ITEM (i, count) {
        const int2 pixel = samplePosition(i, size);
        const int2 further = min(pixel + (i % 2 ? (int2)(lag, 0) : (int2)(0, lag)), size - 1);
        if (inBox(core, pixel))
            samples[i] = sampleAt(image, stored, channels, pixel - area.xy, further - area.xy);
    }

    float8 highest = -FLT_MAX;
    float8 lowest = FLT_MAX;
    FOR_EACH_GROUP (y, extentOf(core).y) {
#pragma unroll 2
        FOR_LOCAL (run, (extentOf(core).x + RunPixels - 1) / RunPixels) {
            const int2 first = core.xy + (int2)(run * RunPixels, y);
            const float8 values =
                brightnessOfRun(image, stored.x * stored.y, channels, indexIn(area, first), core.z - first.x);
            highest = values > highest && values < INFINITY ? values : highest;
            lowest = values < lowest && values > -INFINITY ? values : lowest;
        }
    }
    const float8 halves = (float8)(max(highest.lo, highest.hi), -min(lowest.lo, lowest.hi));
    const float4 quarters = max(halves.even, halves.odd);
    const float2 largest = groupReduceMax(max(quarters.even, quarters.odd).xyxy, parts).xy;
    if (isGroupLeader()) {
        atomic_max(extremes, floatToOrderedUint(largest.x));
        atomic_max(extremes + 1, floatToOrderedUint(largest.y));
    }
}

// The median of a few samples, or `fallback` if all of them are missing.
__attribute__((always_inline)) static inline float findBackground(global const IntensitySample* samples, int count,
                                                                  float defaultValue, local float* few)
{
    FOR_LOCAL (i, BackgroundSamples)
        few[i] = samples[count < IntensitySamples ? i * count / BackgroundSamples : i].value;
    if (isGroupLeader())
        few[BackgroundSamples] = defaultValue;
    syncGroup();
    FOR_LOCAL (i, BackgroundSamples) {
        int rank = 0;
        int present = 0;
#pragma unroll 9
        for (int other = 0; other < BackgroundSamples; ++other) {
            rank += few[other] < few[i] || (few[other] == few[i] && other < i);
            present += !isnan(few[other]);
        }
        if (!isnan(few[i]) && rank == present / 2)
            few[BackgroundSamples] = few[i];
    }
    syncGroup();
    return few[BackgroundSamples];
}

// Anti-aliased text has no plateau, but its pixels are next to ones at the min or the max.
static inline bool isClean(IntensitySample sample, IntensityRange range)
{
    return !isnan(sample.value) && sample.min > range.min && sample.max < range.max;
}

// Counters of samples: the valid ones, those that touch no plateau, and those at and near the samples' max and min.
enum { Present, Textured, AtMax, NearMax, AtMin, NearMin, Counts };

static inline bool isSpike(uint at, uint near, uint present)
{
    return at > spikeToNearby * near && at < maxSpikeFraction * present;
}

KERNEL_1D void findIntensityRange(global const IntensitySample* restrict samples, int count,
                                  global const uint* restrict extremes, global IntensityRange* restrict found)
{
    enum { AllDifferences, CleanDifferences, Histograms };
    local LogHistogram histograms[Histograms];
    local float4 parts[GROUP];
    local float few[BackgroundSamples + 1];
    local uint counts[Counts];
    if (count == 0)
        return;
    IntensityRange range = {-orderedUintToFloat(extremes[1]), orderedUintToFloat(extremes[0])};
    FOR_LOCAL (i, Counts)
        counts[i] = 0;
    clearHistograms(histograms, Histograms);
    const float background = findBackground(samples, count, range.min, few);

    // The max and minus the min: of all samples, and of the clean ones.
    float4 largest = (float4)(background, -background, background, -background);
#pragma unroll 4
    FOR_LOCAL (i, count) {
        const IntensitySample sample = samples[i];
        const float2 both = (float2)(sample.value, -sample.value);
        largest = fmax(largest, (float4)(both, isClean(sample, range) ? both : largest.zw));
        if (sample.value != background)
            addValue(histograms + AllDifferences, sample.value - background);
        if (isClean(sample, range))
            addValue(histograms + CleanDifferences, sample.value - background);
    }
    largest = groupReduceMax(largest, parts);
    if (isGroupLeader())
        parts[0] = largest;
    accumulate(histograms, Histograms);
    largest = parts[0];

    const float nearby = spikeNeighbourhood * (largest.z + largest.w);
    uint own[Counts] = {0};
#pragma unroll 4
    FOR_LOCAL (i, count) {
        const IntensitySample sample = samples[i];
        own[Present] += !isnan(sample.value);
        own[Textured] += !isnan(sample.value) && isfinite(sample.max);
        own[AtMax] += sample.value == largest.x;
        own[NearMax] += sample.value < largest.x && sample.value > largest.x - nearby;
        own[AtMin] += sample.value == -largest.y;
        own[NearMin] += sample.value > -largest.y && sample.value < nearby - largest.y;
    }
#pragma unroll
    for (int i = 0; i < Counts; ++i) {
        if (own[i] > 0)
            atomicAddLocal(counts + i, own[i]);
    }
    syncGroup();
    if (!isGroupLeader())
        return;

    const bool isNoiseFree = counts[Textured] <= (1 - noiseFreeFraction) * counts[Present];
    range.sampledMax = isNoiseFree ? largest.x : largest.z;
    range.sampledMin = -(isNoiseFree ? largest.y : largest.w);
    const float width = range.sampledMax - range.sampledMin;
    range.low = width > 0 ? fmax(range.min, range.sampledMin - width) : range.min;
    range.high = width > 0 ? fmin(range.max, range.sampledMax + width) : range.max;
    if (!isNoiseFree && width > 0) {
        const float significant = significantDifference * quantileOf(histograms + AllDifferences, 0.5F);
        const float limit =
            outlierToObjects * quantileAbove(histograms + CleanDifferences, significant, objectQuantile);
        range.low = fmax(range.low, background - limit);
        range.high = fmin(range.high, background + limit);
        if (isSpike(counts[AtMax], counts[NearMax], counts[Present]))
            range.high = fmin(range.high, largest.x - nearby / 2);
        if (isSpike(counts[AtMin], counts[NearMin], counts[Present]))
            range.low = fmax(range.low, nearby / 2 - largest.y);
    }
    *found = range;
}
