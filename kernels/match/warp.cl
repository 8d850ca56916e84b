// Warps an image by a homography with Catmull-Rom interpolation, which is exact for integer shifts and blurs little. A
// work-item computes one sample. Pixels outside the input become NaN (missing data).

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"

static inline float4 weightsAt(float t)
{
    return (float4)(((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t, (t - 1) * t * t) / 2;
}

KERNEL_2D void warp(global const SAMPLE* restrict input, Box area, int2 imageSize, global float* restrict output,
                    Box core, float4 toX, float4 toY, float4 toW)
{
    const int2 pixel = workItemPixel(core);
    if (!inBox(core, pixel))
        return;
    const float4 own = (float4)(pixel.x, pixel.y, 1, 0);
    const float2 position = (float2)(dot(toX, own), dot(toY, own)) / dot(toW, own);
    float value = NAN;
    if (all(position >= -0.5F && position <= convert_float2(imageSize) - 0.5F)) {
        global const SAMPLE* plane = input + get_global_id(2) * extentOf(area).x * extentOf(area).y;
        const int2 first = convert_int2(floor(position)) - 1;
        const float4 across = weightsAt(position.x - floor(position.x));
        const int4 columns = clamp(first.x + (int4)(0, 1, 2, 3), (int4)area.x, (int4)(area.z - 1)) - area.x;
        float rows[4];
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            global const SAMPLE* row = plane + (clamp(first.y + i, area.y, area.w - 1) - area.y) * extentOf(area).x;
            rows[i] = dot(across, (float4)(row[columns.x], row[columns.y], row[columns.z], row[columns.w]));
        }
        value = dot(weightsAt(position.y - floor(position.y)), vload4(0, rows));
    }
    output[get_global_id(2) * extentOf(core).x * extentOf(core).y + indexIn(core, pixel)] = value;
}
