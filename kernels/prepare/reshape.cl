// Crops and resizes. The input holds the box `area` of the source image, and a work-item computes one output sample,
// or crops a strip of them.

#include "kernels/common/box.cl"
#include "kernels/common/strips.cl"

// The source coordinate of an output pixel's centre: the nearest source pixel, and the offset from its centre.
typedef struct {
    int pixel;
    float fraction;
} SourceCoordinate;

static inline int sampleIn(Box box, int2 pixel)
{
    return get_global_id(2) * extentOf(box).x * extentOf(box).y + indexIn(box, pixel);
}

KERNEL_2D void crop(global const SAMPLE* restrict input, Box area, global SAMPLE* restrict output, Box part)
{
    if (isInStrip(extentOf(part), 0))
        copyStrip(input + sampleIn(area, part.xy), extentOf(area).x, 1, output + sampleIn(part, part.xy), 1,
                  extentOf(part));
}

KERNEL_2D void resizeToNearest(global const SAMPLE* restrict input, Box area, global SAMPLE* restrict output, Box core,
                               global const SourceCoordinate* columns, global const SourceCoordinate* rows)
{
    if (inBox(core, workItemPixel(core)))
        output[sampleIn(core, workItemPixel(core))] =
            input[sampleIn(area, (int2)(columns[get_global_id(0)].pixel, rows[get_global_id(1)].pixel))];
}

enum { Taps = 4 };

// The weights of `Taps` pixels from `first` on. Those past `last` get none.
static inline float4 triangleWeights(SourceCoordinate centre, float radius, int first, int last)
{
    const int4 pixels = first + (int4)(0, 1, 2, 3);
    const float4 weights = fmax(radius - fabs(convert_float4(pixels - centre.pixel) - centre.fraction), 0);
    return select(weights, 0, pixels > last);
}

// A missing sample must not spoil a sum in which it has no weight.
static inline float weightedSum(float4 weights, float4 values)
{
    const float4 terms = select(0, weights * values, weights > 0);
    return terms.x + terms.y + terms.z + terms.w;
}

// A triangle filter whose radius is one source or output pixel, whichever is larger. It is summed in blocks of
// Taps × Taps, which load together. One block is enough up to a halving.
KERNEL_2D void resizeSmoothly(global const SAMPLE* restrict input, Box area, global float* restrict output, Box core,
                              global const SourceCoordinate* columns, global const SourceCoordinate* rows, float radius)
{
    if (!inBox(core, workItemPixel(core)))
        return;
    const SourceCoordinate column = columns[get_global_id(0)];
    const SourceCoordinate row = rows[get_global_id(1)];
    const int2 middle = (int2)(column.pixel, row.pixel);
    const float2 fraction = (float2)(column.fraction, row.fraction);
    const int2 first = max(middle + convert_int2(floor(fraction - radius)) + 1, area.xy);
    const int2 last = min(middle + convert_int2(ceil(fraction + radius)) - 1, area.zw - 1);

    float sum = 0;
    float totalWeight = 0;
    for (int top = first.y; top <= last.y; top += Taps) {
        const float4 down = triangleWeights(row, radius, top, last.y);
        for (int left = first.x; left <= last.x; left += Taps) {
            const float4 across = triangleWeights(column, radius, left, last.x);
            const int4 x = min(left + (int4)(0, 1, 2, 3), (int4)last.x);
            float sums[Taps];
#pragma unroll
            for (int i = 0; i < Taps; ++i) {
                const int start = sampleIn(area, (int2)(0, min(top + i, last.y)));
                sums[i] = weightedSum(
                    across, (float4)(input[start + x.x], input[start + x.y], input[start + x.z], input[start + x.w]));
            }
            sum += weightedSum(down, (float4)(sums[0], sums[1], sums[2], sums[3]));
            totalWeight += weightedSum(down, 1) * weightedSum(across, 1);
        }
    }
    output[sampleIn(core, workItemPixel(core))] = sum / totalWeight;
}
