// What the volume viewer shows, from one run of slices at a time. All pictures here have interleaved channels, and a
// work-item makes one sample.

#include "kernels/common/group.cl"

// Places and strides are in pixels.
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

// The maximum along each ray. A ray's steps do not depend on the run, so the runs add up to the same picture however
// the volume is split. `block` is the slices' width and height, the first slice and the one past the last.
KERNEL_2D void castRays(global const SAMPLE* restrict slices, int4 block, int channels, float4 corner, float4 right,
                        float4 down, float4 step, global float* restrict projection, int side)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= side || y >= side)
        return;
    const int3 least = (int3)(0, 0, block.z);
    const int3 stop = block.xyw;
    const float3 start = corner.xyz + x * right.xyz + y * down.xyz + 0.5F;

    // Where it crosses each pair of faces. A ray beside a pair gives infinities, which order as they should.
    const float3 toMin = (convert_float3(least) - start) / step.xyz;
    const float3 toStop = (convert_float3(stop) - start) / step.xyz;
    const float3 entries = fmin(toMin, toStop);
    const float3 exits = fmax(toMin, toStop);
    const int first = convert_int_sat(fmax(entries.x, fmax(entries.y, entries.z)) - 1);
    const int last = convert_int_sat(fmin(exits.x, fmin(exits.y, exits.z)) + 2);

    global float* target = projection + ((y * side + x) * channels + get_global_id(2));
    float most = *target;
    for (int i = first; i < last; ++i) {
        const float3 place = start + i * step.xyz;
        if (place.x >= 0 && place.y >= 0 && place.z >= least.z && place.x < stop.x && place.y < stop.y &&
            place.z < stop.z) {
            const float value =
                slices[((((int)place.z - least.z) * stop.y + (int)place.y) * stop.x + (int)place.x) * channels +
                       get_global_id(2)];
            most = value <= most || isnan(value) ? most : value;
        }
    }
    *target = most;
}
