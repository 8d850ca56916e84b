// Measures one channel's offset, noise and saturation, and prepares it for deconvolution.

#include "kernels/common/brightness.cl"
#include "kernels/restore/block.cl"
#include "kernels/restore/levels.cl"

// The 3×3 pixels around a voxel, in its slice.
__attribute__((always_inline)) static inline void readAround(global const SAMPLE* input, Block block, int channel,
                                                             int3 voxel, float values[9])
{
#pragma unroll
    for (int i = 0; i < 9; ++i)
        values[i] = input[sampleIndex(block, channel, clampedTo(block.size, voxel + (int3)(i % 3 - 1, i / 3 - 1, 0)))];
}

static inline float medianOf(float a, float b, float c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

// Every voxel of a small image, and otherwise the R3 sequence (Roberts, 2018).
static inline int3 samplePosition(uint i, uint count, Triple size)
{
    if (count < LevelSamples)
        return (int3)(i % size.x, i / size.x % size.y, i / size.x / size.y);
    return (int3)(mul_hi(i * 0xD1B54A33U, (uint)size.x), mul_hi(i * 0xABC98388U, (uint)size.y),
                  mul_hi(i * 0x8CB92BA7U, (uint)size.z));
}

// A sample is a brightness that ignores hot pixels, and the residual of Immerkær's mask (1996), whose sigma is that of
// the noise. `largest` starts as zero, and ends as floatToOrderedUint() of the max.
KERNEL_1D void sampleLevels(global const SAMPLE* restrict input, Block block, int channel, uint count,
                            global float2* restrict samples, global uint* largest)
{
    local uint groupLargest;
    FOR_EACH_ITEM (i, count) {
        const int3 position = samplePosition(i, count, block.fullSize);
        if (any(position < vectorOf(block.coreStart)) || any(position >= vectorOf(block.coreEnd)))
            continue;
        float v[9];
        readAround(input, block, channel, position - vectorOf(block.origin), v);
        const float residual =
            fabs((v[0] - 2 * v[1] + v[2]) - 2 * (v[3] - 2 * v[4] + v[5]) + (v[6] - 2 * v[7] + v[8])) / 6;
        const float value =
            medianOf(medianOf(v[0], v[1], v[2]), medianOf(v[3], v[4], v[5]), medianOf(v[6], v[7], v[8]));
        samples[i] = isfinite(residual) ? (float2)(value, residual) : (float2)NAN;
    }

    if (isGroupLeader())
        groupLargest = 0;
    syncGroup();
    float own = -FLT_MAX;
    FOR_EACH_GROUP (row, coreRowsOf(block)) {
        global const SAMPLE* first = input + sampleIndex(block, channel, startOfCoreRow(block, row));
#pragma unroll 4
        FOR_LOCAL (x, block.coreEnd.x - block.coreStart.x) {
            const float value = first[x * block.pixelStride];
            own = value > own && value < INFINITY ? value : own;
        }
    }
    atomic_max(&groupLargest, floatToOrderedUint(own));
    syncGroup();
    if (isGroupLeader())
        atomic_max(largest, groupLargest);
}

static inline float saturationAt(float max)
{
    const float power = as_float((as_uint(max) & 0x7F800000) + 0x800000); // The next one of two
    return max >= minSaturation && (max >= minSaturationFraction * power || max == power - 1) ? max : INFINITY;
}

// Finds the four quantiles of the brightness, and the median residual, one bit at a time.
__attribute__((always_inline)) static inline float8 findQuantiles(global const float2* samples, uint count,
                                                                  float saturation, local ReduceScratch* scratch)
{
    const float8 fractions = (float8)(lowQuantile, offsetQuantile, darkQuantile, highQuantile, 0.5F, 0, 0, 0);
    uint8 found = 0;
#pragma unroll 1
    for (uint bit = 1U << 31; bit != 0; bit >>= 1) {
        const uint8 trial = found | (uint8)bit;
        int8 below = 0; // The last lane counts all samples.
#pragma unroll 8
        FOR_LOCAL (i, (int)count) {
            const float2 sample = samples[i];
            const uint8 keys = (uint8)((uint4)floatToOrderedUint(sample.x), floatToOrderedUint(sample.y), 0, 0, 0);
            below -= sample.x < saturation ? keys < trial : (int8)0;
        }
        const float8 counts = groupReduceSum(convert_float8(below), scratch);
        found = counts <= fractions * (counts.s7 - 1) ? trial : found;
    }
    return (float8)(orderedUintToFloat(found.s0), orderedUintToFloat(found.s1), orderedUintToFloat(found.s2),
                    orderedUintToFloat(found.s3), orderedUintToFloat(found.s4), 0, 0, 0);
}

// Mirrors engine/ops/restore/deconvolution.h. A negative number means automatic.
typedef struct {
    int method, rounds;
    float smoothing, offset;
} Request;

enum { Regularised, Plain, Wiener };

// One group.
KERNEL_1D void measureLevels(global const float2* restrict samples, uint count, global const uint* restrict largest,
                             Request request, global Levels* restrict found)
{
    local ReduceScratch scratch;
    if (count == 0)
        return;
    const float top = orderedUintToFloat(*largest);
    const float tiny = fmax(pedestalToMax * top, 1e-20F);
    if (request.method == Plain) {
        if (isGroupLeader())
            *found = (Levels){.saturation = INFINITY, .pedestal = tiny, .start = tiny, .rounds = request.rounds};
        return;
    }
    const float saturation = saturationAt(top);
    float8 quantiles = findQuantiles(samples, count, saturation, &scratch);
    quantiles = isfinite(quantiles) ? quantiles : (float8)0;
    const float low = quantiles.s0;
    const float dark = quantiles.s2;
    const float range = quantiles.s3 - low;

    // The square roots of the residuals are averaged, which reduces the influence of edges.
    float8 sums = 0;
    FOR_LOCAL (i, (int)count)
        sums.s01 += samples[i].x <= dark ? (float2)(1, sqrt(fmin(samples[i].y, maxResidualToMedian * quantiles.s4)))
                                         : (float2)0;
    sums = groupReduceSum(sums, &scratch);
    const float noise = sums.s1 * sums.s1 / fmax(sums.s0 * sums.s0, 1.0F) / rootMeanOfNormal;
    const bool hasBackground = dark - low <= backgroundToNoise * noise + backgroundToRange * range;
    const float offset =
        request.offset >= 0 ? request.offset : fmax(hasBackground ? quantiles.s1 : low - offsetMargin * range, 0.0F);

    // The signal and its noise, weighted by the signal.
    const float base = fmax(offset, hasBackground ? dark : 0) + signalToNoise * noise;
    sums = 0;
    FOR_LOCAL (i, (int)count) {
        const float2 sample = samples[i];
        const float residual =
            fmin(sample.y, maxResidualToMedian * quantiles.s4 + maxResidualToSignal * (sample.x - offset));
        sums.s012 += sample.x > base && sample.x < saturation
                         ? (sample.x - base) * (float3)(1, sample.x - offset, sqrt(residual))
                         : (float3)0;
    }
    sums = groupReduceSum(sums, &scratch);
    const float signal = sums.s0 > 0 ? sums.s1 / sums.s0 : fmax(noise, tiny);
    const float ratio = sums.s0 > 0 ? (sums.s2 / sums.s0) * (sums.s2 / sums.s0) / rootMeanOfNormal / signal : 1;
    const float smoothing = request.method == Wiener
                                ? fmax(ratio * ratio / (gradientToSignal * gradientToSignal), minWienerWeight)
                                : fmin(smoothingToNoise * ratio, maxSmoothing);
    const int rounds = clamp(roundsPerRootOfSnr / sqrt(fmax(ratio, 1e-6F)) + 0.5F, (float)MinRounds, (float)MaxRounds);
    if (isGroupLeader())
        *found = (Levels){offset,
                          noise,
                          saturation - offset,
                          pedestalToNoise * noise + tiny,
                          startToNoise * noise + startToSignal * signal,
                          request.smoothing >= 0 ? request.smoothing : smoothing,
                          request.rounds >= 0 ? request.rounds : rounds};
}

// Subtracts the offset, and replaces hot and dead pixels by the mean of their neighbours. `sharpness` is the most that
// a point source can stand out, as a multiple of their range; infinite to keep every pixel. Missing data becomes
// `missing`. A work-item takes one voxel.
KERNEL_2D void prepareObservation(global const SAMPLE* restrict input, Block block, int channel,
                                  global const Levels* restrict levels, float sharpness, float missing,
                                  global float* restrict observed)
{
    int3 voxel;
    if (!findOwnVoxel(block.size, &voxel))
        return;
    float value = input[sampleIndex(block, channel, voxel)];
    if (sharpness < INFINITY) {
        float4 around = (float4)(INFINITY, -INFINITY, 0, 0); // The min, the max, the sum and the count
#pragma unroll
        for (int i = 0; i < 9; ++i) {
            const int3 other = voxel + (int3)(i % 3 - 1, i / 3 - 1, 0);
            if (i == 4 || (uint)other.x >= block.size.x || (uint)other.y >= block.size.y)
                continue;
            const float beside = input[sampleIndex(block, channel, other)];
            if (isfinite(beside))
                around = (float4)(beside < around.x ? beside : around.x, beside > around.y ? beside : around.y,
                                  around.z + beside, around.w + 1);
        }
        const float margin = defectToPointSource * sharpness * (around.y - around.x) + defectToNoise * levels->noise;
        if (around.w >= 3 && (value > around.y + margin || value < around.x - margin))
            value = around.z / around.w;
    }
    observed[voxelIndex(block.size, voxel)] =
        isfinite(value) ? fmax(value - levels->offset, -levels->pedestal) : missing;
}
