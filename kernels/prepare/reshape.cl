// Crops and resizes. The input holds the box `area` of the source image, and a work-item computes one output sample.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"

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
    const int2 pixel = workItemPixel(part);
    if (inBox(part, pixel))
        output[sampleIn(part, pixel)] = input[sampleIn(area, pixel)];
}

KERNEL_2D void resizeToNearest(global const SAMPLE* restrict input, Box area, global SAMPLE* restrict output, Box core,
                               global const SourceCoordinate* columns, global const SourceCoordinate* rows)
{
    if (inBox(core, workItemPixel(core)))
        output[sampleIn(core, workItemPixel(core))] =
            input[sampleIn(area, (int2)(columns[get_global_id(0)].pixel, rows[get_global_id(1)].pixel))];
}

// A triangle filter whose radius is one source or output pixel, whichever is larger.
KERNEL_2D void resizeSmoothly(global const SAMPLE* restrict input, Box area, global float* restrict output, Box core,
                              global const SourceCoordinate* columns, global const SourceCoordinate* rows, float radius)
{
    if (!inBox(core, workItemPixel(core)))
        return;
    const SourceCoordinate column = columns[get_global_id(0)];
    const SourceCoordinate row = rows[get_global_id(1)];
    const int2 middle = (int2)(column.pixel, row.pixel);
    const int2 first = max(middle - (int)(radius + 0.5F), area.xy);
    const int2 last = min(middle + (int)(radius + 0.5F), area.zw - 1);

    float2 sum = 0; // Of the weighted samples, and of the weights
    for (int y = first.y; y <= last.y; ++y) {
        float2 rowSum = 0;
        for (int x = first.x; x <= last.x; ++x) {
            const float weight = radius - fabs(x - middle.x - column.fraction);
            if (weight > 0)
                rowSum += weight * (float2)(input[sampleIn(area, (int2)(x, y))], 1);
        }
        const float weight = radius - fabs(y - middle.y - row.fraction);
        if (weight > 0)
            sum += weight * rowSum;
    }
    output[sampleIn(core, workItemPixel(core))] = sum.x / sum.y;
}
