// The least and the most finite brightness of a picture. A group takes whole rows, and makes one atomic call for each.

#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"

// `extremes` starts as zeros, and ends as the ordered words of the most and of minus the least brightness.
GROUP_KERNEL void findExtremes(global const SAMPLE* restrict samples, int width, int height, int channels,
                               global uint* extremes)
{
    local float2 parts[GROUP];
    float2 most = -FLT_MAX;
    FOR_EACH_GROUP (y, height) {
        FOR_SHARE (x, width) {
            const float value = brightness(samples, width * height, channels, y * width + x);
            if (isfinite(value))
                most = max(most, (float2)(value, -value));
        }
    }
    parts[get_local_id(0)] = most;
    syncGroup();
    if (leadsGroup()) {
        for (int item = 1; item < GROUP; ++item)
            most = max(most, parts[item]);
        atomic_max(extremes, orderedWord(most.x));
        atomic_max(extremes + 1, orderedWord(most.y));
    }
}
