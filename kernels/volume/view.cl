// Draws the volume viewer's panes, from one range of slices at a time. All images here have interleaved channels, and a
// work-item computes one sample.

#include "kernels/common/group.cl"

// Offsets and strides are in pixels.
KERNEL_2D void copySection(global const SAMPLE* restrict slices, int first, int2 strides, global float* restrict pane,
                           int firstInPane, int paneWidth, int2 size, int channels)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int channel = get_global_id(2);
    if (x < size.x && y < size.y)
        pane[(firstInPane + y * paneWidth + x) * channels + channel] =
            slices[(first + x * strides.x + y * strides.y) * channels + channel];
}

// Maximum intensity projection. A ray's steps do not depend on the range of slices, so the result does not depend on
// the tiling. `block` is the slices' width and height, the first slice and one past the last.
KERNEL_2D void castRays(global const SAMPLE* restrict slices, int4 block, int channels, float4 corner, float4 right,
                        float4 down, float4 step, global float* restrict projection, int side)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= side || y >= side)
        return;
    const int3 lower = (int3)(0, 0, block.z);
    const int3 stop = block.xyw;
    const float3 start = corner.xyz + x * right.xyz + y * down.xyz + 0.5F;

    // The slab method of ray-box intersection. A ray parallel to a slab gives infinities, which compare correctly.
    const float3 toMin = (convert_float3(lower) - start) / step.xyz;
    const float3 toStop = (convert_float3(stop) - start) / step.xyz;
    const float3 entries = fmin(toMin, toStop);
    const float3 exits = fmax(toMin, toStop);
    const int first = convert_int_sat(fmax(entries.x, fmax(entries.y, entries.z)) - 1);
    const int last = convert_int_sat(fmin(exits.x, fmin(exits.y, exits.z)) + 2);

    global float* target = projection + ((y * side + x) * channels + get_global_id(2));
    float largest = *target;
    for (int i = first; i < last; ++i) {
        const float3 position = start + i * step.xyz;
        if (position.x >= 0 && position.y >= 0 && position.z >= lower.z && position.x < stop.x && position.y < stop.y &&
            position.z < stop.z) {
            const float value =
                slices[((((int)position.z - lower.z) * stop.y + (int)position.y) * stop.x + (int)position.x) *
                           channels +
                       get_global_id(2)];
            largest = value <= largest || isnan(value) ? largest : value;
        }
    }
    *target = largest;
}
