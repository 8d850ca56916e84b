// Projects a volume, stored as one row per slice. A work-item reduces one whole run of samples, so the result does not
// depend on the tiling. Along z and y, reads coalesce.
//
// NaN is missing data, and is ignored. A sum with a missing term would be too small, so it is NaN too.

#include "kernels/common/group.cl"

// Mirrors Method in engine/ops/volume/project.cpp.
enum { Max, Min, Mean, Sum, Std };

// `together` runs are interleaved, and the next set starts after them.
static inline int startOfRun(int rowLength, int length, int together)
{
    const int x = get_global_id(0);
    return get_global_id(1) * rowLength + x / together * together * length + x % together;
}

KERNEL_2D void projectMinMax(global const SAMPLE* restrict rows, int rowLength, global SAMPLE* restrict output,
                             int width, int height, int length, int stride, int together, int method)
{
    if (get_global_id(0) >= width || get_global_id(1) >= height)
        return;
    global const SAMPLE* run = rows + startOfRun(rowLength, length, together);
    float picked = run[0];
#pragma unroll 16
    for (int i = 1; i < length; ++i) {
        const float value = run[i * stride];
        picked = isnan(picked) || (method == Max ? value > picked : value < picked) ? value : picked;
    }
    output[get_global_id(1) * width + get_global_id(0)] = picked;
}

// Kahan summation: y holds the rounding error of x, so thousands of slices add up as accurately as two.
static inline float2 kahanAdd(float2 sum, float value)
{
    const float term = value + sum.y;
    const float total = sum.x + term;
    return (float2)(total, isfinite(total) ? term - (total - sum.x) : 0);
}

KERNEL_2D void projectSum(global const SAMPLE* restrict rows, int rowLength, global float* restrict output, int width,
                          int height, int length, int stride, int together, int method)
{
    if (get_global_id(0) >= width || get_global_id(1) >= height)
        return;
    global const SAMPLE* run = rows + startOfRun(rowLength, length, together);
    float2 sum = 0;
    int present = 0;
#pragma unroll 8
    for (int i = 0; i < length; ++i) {
        const float value = run[i * stride];
        present += !isnan(value);
        sum = isnan(value) && method != Sum ? sum : kahanAdd(sum, value);
    }
    // Corrects OpenCL's inexact division, so that the mean of equal values is that value.
    const float rough = sum.x / present;
    const float mean = isfinite(rough) ? rough + (fma(-rough, present, sum.x) + sum.y) / present : rough;

    // A second pass about the mean, so that a bright background does not swamp a small variance.
    float2 squares = 0;
    for (int i = 0; method == Std && i < length; ++i) {
        const float value = run[i * stride];
        squares = isnan(value) ? squares : kahanAdd(squares, (value - mean) * (value - mean));
    }
    output[get_global_id(1) * width + get_global_id(0)] = method == Sum    ? sum.x
                                                          : method == Mean ? mean
                                                                           : sqrt(squares.x / present);
}
