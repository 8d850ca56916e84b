// Keeps sensor defects and missing data from spreading through a detector's filters. A work-item computes one sample.

#include "kernels/common/defect_constants.h"
#include "kernels/common/group.cl"
#include "kernels/common/intensity_range.cl"

typedef struct {
    global const SAMPLE* samples;
    int2 size;
} Plane;

// NaN outside the image and for a value that is not finite.
static inline float valueAt(Plane plane, int2 pixel)
{
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= plane.size.x || pixel.y >= plane.size.y)
        return NAN;
    const float value = plane.samples[pixel.y * plane.size.x + pixel.x];
    return isfinite(value) ? value : NAN;
}

// Statistics of a pixel's valid neighbours.
typedef struct {
    float min, max, sum;
    int count;
} Summary;

static inline Summary including(Summary summary, float value)
{
    if (isnan(value))
        return summary;
    return (Summary){value < summary.min ? value : summary.min, value > summary.max ? value : summary.max,
                     summary.sum + value, summary.count + 1};
}

static inline bool standsOut(float value, Summary around)
{
    const float margin = defectToRange * (around.max - around.min);
    return around.count >= 2 && (value > around.max + margin || value < around.min - margin);
}

static inline Summary acrossLine(Plane plane, int2 pixel, int2 across)
{
    Summary summary = {INFINITY, -INFINITY};
#pragma unroll
    for (int i = 0; i < 4; ++i)
        summary = including(summary, valueAt(plane, pixel + (i < 2 ? i - 2 : i - 1) * across));
    return summary;
}

// Positions outside the image count as agreeing, provided at least two are inside.
static inline bool continuesAsLine(Plane plane, int2 pixel, int2 across)
{
    int inside = 0;
    int against = 0;
    for (int i = 0; i < 4; ++i) {
        const int2 other = pixel + (i < 2 ? i - 2 : i - 1) * DefectLineStep * across.yx;
        const float value = valueAt(plane, other);
        inside += !isnan(value);
        against += !isnan(value) && !standsOut(value, acrossLine(plane, other, across));
    }
    return inside >= 2 && against <= 4 - DefectLineVotes;
}

// Replaces isolated hot, dead and missing pixels, and with `replacesLines` also defective columns and rows, by the mean
// of their neighbours. Other non-finite values become NaN.
KERNEL_2D void replaceDefects(global const SAMPLE* restrict input, global SAMPLE* restrict output, int2 size,
                              global const IntensityRange* restrict range, int replacesLines)
{
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y)
        return;
    const int planeStart = get_global_id(2) * size.x * size.y;
    const Plane plane = {input + planeStart, size};
    float value = valueAt(plane, pixel);
    if (isInlier(*range, value)) {
        output[planeStart + pixel.y * size.x + pixel.x] = (SAMPLE)value;
        return;
    }

    Summary around = {INFINITY, -INFINITY};
#pragma unroll
    for (int i = 0; i < 9; ++i)
        around = i == 4 ? around : including(around, valueAt(plane, pixel + (int2)(i % 3 - 1, i / 3 - 1)));

    bool isDefect = isnan(value) ? around.count >= MinNeighboursToFill : standsOut(value, around);
    for (int axis = 0; replacesLines && axis < 2 && !isDefect; ++axis) {
        const int2 across = (int2)(1 - axis, axis);
        around = acrossLine(plane, pixel, across);
        isDefect = standsOut(value, around) && continuesAsLine(plane, pixel, across);
    }
    if (isDefect)
        value = around.sum / around.count + (sizeof(SAMPLE) == sizeof(float) ? 0 : 0.5F);
    output[planeStart + pixel.y * size.x + pixel.x] = (SAMPLE)value;
}

// A blur spreads NaN over its radius. Where the pixel itself was valid, this recomputes it from the valid pixels
// (normalised convolution; Knutsson and Westin, 1993).
KERNEL_2D void blurBesideMissing(global const SAMPLE* restrict input, global float* restrict blurred, int2 size,
                                 global const float* restrict taps, int radius)
{
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y)
        return;
    const int planeStart = get_global_id(2) * size.x * size.y;
    const Plane plane = {input + planeStart, size};
    global float* target = blurred + (planeStart + pixel.y * size.x + pixel.x);
    if (!isnan(*target))
        return;
    // Summing differences keeps a flat area exactly flat.
    const float own = valueAt(plane, pixel);
    float2 sum = 0;
    for (int y = -radius; y <= radius && !isnan(own); ++y) {
        for (int x = -radius; x <= radius; ++x) {
            const float value = valueAt(plane, clamp(pixel + (int2)(x, y), (int2)0, size - 1));
            sum += isnan(value) ? (float2)0 : taps[y + radius] * taps[x + radius] * (float2)(value - own, 1);
        }
    }
    *target = own + sum.x / sum.y;
}
