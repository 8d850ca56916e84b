// Measures peak memory bandwidth and peak arithmetic, against which the benchmark rates other kernels. A work-item has
// DEPTH vectors of LANES floats, GROUP vectors apart.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"

static inline uint vectorIndex(int vector)
{
    return (get_group_id(0) * DEPTH + vector) * GROUP + get_local_id(0);
}

KERNEL_1D void copyAll(global const FloatVec* restrict input, global FloatVec* restrict output, uint vectors)
{
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        if (vectorIndex(i) < vectors)
            output[vectorIndex(i)] = input[vectorIndex(i)];
    }
}

// The vectors are independent, which keeps the pipelines full.
KERNEL_1D void multiplyAdd(global const FloatVec* restrict input, global FloatVec* restrict output, uint vectors,
                           int rounds, float factor)
{
    FloatVec values[DEPTH];
#pragma unroll
    for (int i = 0; i < DEPTH; ++i)
        values[i] = vectorIndex(i) < vectors ? input[vectorIndex(i)] : 0.0f;
#pragma unroll 16
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < DEPTH; ++i)
            values[i] = values[i] * factor + factor;
    }
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        if (vectorIndex(i) < vectors)
            output[vectorIndex(i)] = values[i];
    }
}
