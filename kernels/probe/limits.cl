// The least that a kernel can do with memory, and the most arithmetic that it can get through. The benchmark measures
// other kernels against these. A work-item has DEPTH vectors of LANES floats, a group apart.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"

static inline uint placeOf(int vector)
{
    return (get_group_id(0) * DEPTH + vector) * GROUP + get_local_id(0);
}

GROUP_KERNEL void copyAll(global const Lanes* restrict input, global Lanes* restrict output, uint vectors)
{
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        if (placeOf(i) < vectors)
            output[placeOf(i)] = input[placeOf(i)];
    }
}

// The vectors do not wait for each other, which keeps the pipelines full.
GROUP_KERNEL void multiplyAdd(global const Lanes* restrict input, global Lanes* restrict output, uint vectors,
                              int rounds, float factor)
{
    Lanes values[DEPTH];
#pragma unroll
    for (int i = 0; i < DEPTH; ++i)
        values[i] = placeOf(i) < vectors ? input[placeOf(i)] : 0.0f;
#pragma unroll 16
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < DEPTH; ++i)
            values[i] = values[i] * factor + factor;
    }
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        if (placeOf(i) < vectors)
            output[placeOf(i)] = values[i];
    }
}
