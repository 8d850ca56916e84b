// Finds spots as the maxima of a difference of Gaussians, as TrackMate's detector does, and places each by a parabola
// along every axis. Unless stated, a work-item takes one pixel.

#include "kernels/common/list.cl"
#include "kernels/common/log_histogram.cl"
#include "kernels/particles/slab.cl"
#include "kernels/particles/spot_constants.h"

// The structs mirror engine/ops/particles/spot_filter.h, which explains them.
typedef struct {
    float toSpot, toNoise, toPixel;
} SpotGains;

typedef struct {
    float sign, minResponse;
} SpotLevels;

typedef struct {
    uint position;
    float x, y, z, contrast, radius;
} Spot;

// The mean of the channels from `first` up to `stop`.
KERNEL_2D void averageChannels(global const SAMPLE* restrict samples, Layout layout, int first, int stop, Slab slab,
                               global float* restrict plane)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    float sum = 0;
    for (int channel = first; channel < stop; ++channel)
        sum += samples[channel * layout.channelStride + indexOf(slab, pixel) * layout.pixelStride];
    plane[indexOf(slab, pixel)] = sum / (stop - first);
}

KERNEL_2D void subtractBlurs(global const float* restrict inner, global const float* restrict outer, Slab slab,
                             global float* restrict responses)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    const int index = indexOf(slab, pixel);
    const float difference = inner[index] - outer[index];
    responses[index] = fabs(difference) > flatResponse * fabs(outer[index]) ? difference : 0;
}

// Counts every `stride`-th response by the top bits of its float, which include the sign.
KERNEL_1D void countResponses(global const float* restrict responses, Slab slab, uint stride, global uint* totals)
{
    local uint counts[2 * LogBins];
    FOR_LOCAL (bin, 2 * LogBins)
        counts[bin] = 0;
    syncGroup();
    const uint first = positionOf(slab, (int3)(0, slab.core.top, slab.core.front));
    const uint stop = first + slab.width * slab.core.height * slab.core.depth;
    FOR_EACH_ITEM (i, stride > 0 ? (stop - first) / stride + 1 : 0) {
        const uint position = ((first + stride - 1) / stride + i) * stride;
        const float response = position < stop ? responses[indexOf(slab, pixelAt(slab, position))] : 0;
        if (response != 0 && isfinite(response))
            atomicIncLocal(counts + (as_uint(response) >> LogBinShift));
    }
    syncGroup();
    FOR_LOCAL (bin, 2 * LogBins) {
        if (counts[bin] != 0)
            atomic_add(totals + bin, counts[bin]);
    }
}

// One group. Spots skew the responses, which gives the polarity if `given.sign` is 0. A negative `given.minResponse` is
// replaced too.
KERNEL_1D void findSpotLevels(global const uint* restrict totals, int bins, SpotLevels given, float floorOfResponse,
                              global SpotLevels* levels)
{
    local LogHistogram histogram;
    local ReduceScratch reduction;
    if (bins != LogBins) // The warm-up launch has smaller buffers.
        return;
    FOR_LOCAL (bin, LogBins)
        histogram.counts[slotOf(bin)] = totals[bin] + totals[LogBins + bin];
    accumulate(&histogram, 1);
    const float largest = quantileOf(&histogram, 1);
    float8 skew = 0;
    FOR_LOCAL (bin, LogBins) {
        const int excess = totals[bin] - totals[LogBins + bin];
        const float size = excess != 0 ? as_float(bin << LogBinShift) / largest : 0;
        skew.s0 += excess * size * size * size;
    }
    skew = groupReduceSum(skew, &reduction);
    if (isGroupLeader())
        *levels =
            (SpotLevels){given.sign != 0 ? given.sign
                         : skew.s0 >= 0  ? 1
                                         : -1,
                         given.minResponse >= 0
                             ? given.minResponse
                             : max(spotToNoise * quantileOf(&histogram, 0.25F) / quartileToSigma, floorOfResponse)};
}

// Of equal neighbours, the first in reading order wins.
static inline bool isMaximum(global const float* responses, Slab slab, int3 pixel, float sign)
{
    const float own = sign * responses[indexOf(slab, pixel)];
    for (int i = 0; i < 27; ++i) {
        const int3 other = pixel + (int3)(i % 3, i / 3 % 3, i / 9) - 1;
        if (i == 13 || !isInImage(slab, other))
            continue;
        const float value = sign * responses[indexOf(slab, other)];
        if (i < 13 ? value >= own : value > own)
            return false;
    }
    return true;
}

static inline bool fallsAllAround(global const float* inner, Slab slab, int3 pixel, constant int2* ring, float sign,
                                  float minDrop)
{
    uint isBright = 0;
    for (int i = 0; i < RingPoints; ++i) {
        const int3 other = pixel + (int3)(ring[i], 0);
        if (isInImage(slab, other) && sign * (inner[indexOf(slab, pixel)] - inner[indexOf(slab, other)]) < minDrop)
            isBright |= 1U << i;
    }
    return popcount(isBright) <= RingPoints / 4 && (isBright & isBright >> RingPoints / 2) == 0;
}

// The standard deviation of the pixels' noise, within the slice.
static inline float noiseAround(global const float* plane, Slab slab, int3 pixel)
{
    const int2 first = max(pixel.xy - NoiseWindowRadius, (int2)1);
    const int2 last = min(pixel.xy + NoiseWindowRadius, (int2)(slab.width, slab.height) - 2);
    float2 sums = 0;
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            global const float* at = plane + indexOf(slab, (int3)(x, y, pixel.z));
            const float difference = fabs(*at - 0.25F * (at[-1] + at[1] + at[-slab.width] + at[slab.width]));
            sums += difference < INFINITY ? (float2)(difference, 1) : (float2)0;
        }
    }
    return sums.x / max(sums.y, 1.0F) / differenceToSigma;
}

// Where the parabola through three responses has its vertex. On the border it is the pixel itself.
static inline float vertexOf(global const float* response, int before, int after)
{
    const float bend = (response[before] - *response) + (response[after] - *response);
    return before != 0 && after != 0 && bend != 0 ? 0.5F * (response[before] - response[after]) / bend : 0;
}

// Finds the scale at which the Laplacian of Gaussian is strongest (Lindeberg, 1998), within the slice. With u as the
// squared distance in radii, the sums weigh the pixels by exp(-u) and the Laguerre polynomials of degree 1 and 2. At
// that scale the second sum is half of the first. `level` is near the background, which limits the window's effect.
static inline float radiusOf(global const float* plane, Slab slab, int3 pixel, float2 offset, float level,
                             float expected)
{
    float radius = expected;
    for (int round = 0; round < RadiusRounds; ++round) {
        const int window = ceil(windowToRadius * radius);
        const float scale = 1 / (radius * radius);
        float2 sums = 0;
        for (int y = -window; y <= window; ++y) {
            global const float* row = plane + indexOf(slab, (int3)(0, clamp(pixel.y + y, 0, slab.height - 1), pixel.z));
            for (int x = -window; x <= window; ++x) {
                const float u = scale * ((x - offset.x) * (x - offset.x) + (y - offset.y) * (y - offset.y));
                const float value = row[clamp(pixel.x + x, 0, slab.width - 1)] - level;
                sums += (isfinite(value) ? value : 0) * native_exp(-u) * (float2)(1 - u, 1 - 2 * u + 0.5F * u * u);
            }
        }
        const float areaRatio = fmax(2 - 2 * sums.y / sums.x, 0.25F);
        radius =
            clamp(radius * powr(areaRatio, radiusGain / 2), expected / maxRadiusFactor, expected * maxRadiusFactor);
    }
    return radius;
}

KERNEL_2D void findSpots(global const float* restrict responses, global const float* restrict inner,
                         global const float* restrict plane, Slab slab, constant int2* ring, SpotGains gains,
                         float expectedRadius, global const SpotLevels* restrict levels, int testsNoise,
                         global uint* counts, global Spot* spots, List spotList)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.core, 1, &pixel))
        return;
    global const float* response = responses + indexOf(slab, pixel);
    const float sign = levels->sign;
    const float own = sign * *response;
    if (!(own > levels->minResponse) || !isMaximum(responses, slab, pixel, sign))
        return;

    if (!fallsAllAround(inner, slab, pixel, ring, sign, minDropToContrast * own / gains.toSpot))
        return;
    const Around to = around(slab, pixel);
    global const float* value = plane + indexOf(slab, pixel);
    const float4 beside = sign * (float4)(value[to.left ? to.left : to.right], value[to.right ? to.right : to.left],
                                          value[to.up ? to.up : to.down], value[to.down ? to.down : to.up]);
    if ((sign * *value - max(max(beside.x, beside.y), max(beside.z, beside.w))) * gains.toPixel > hotPixelShare * own)
        return;
    const bool isOnBorder =
        !to.left || !to.right || !to.up || !to.down || (slab.depth > 1 && (!to.before || !to.after));
    if (testsNoise &&
        own <= (isOnBorder ? borderNoiseGain : 1) *
                   max(levels->minResponse, spotToLocalNoise * gains.toNoise * noiseAround(plane, slab, pixel)))
        return;

    const float2 offset = (float2)(vertexOf(response, to.left, to.right), vertexOf(response, to.up, to.down));
    const float outer = inner[indexOf(slab, pixel)] - *response;
    const float radius = radiusOf(plane, slab, pixel, offset, outer, expectedRadius);
    uint slot;
    if (claimSlot(counts, spotList, &slot))
        spots[slot] = (Spot){positionOf(slab, pixel), pixel.x + offset.x,
                             pixel.y + offset.y,      pixel.z + vertexOf(response, to.before, to.after),
                             own / gains.toSpot,      radius};
}
