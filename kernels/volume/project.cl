// Flattens a volume, which comes as one row for each slice. A work-item reduces one run of samples, from its start to
// its end, so the answer does not depend on how the volume is split. Along z and y, neighbours read side by side.
//
// NaN is missing data, and is left out. A sum with a missing term would be too small, so that is missing too.

#include "kernels/common/group.cl"

// As Method in engine/ops/volume/project.cpp.
enum { Max, Min, Mean, Sum, Std };

// `together` runs start side by side, and the next ones after their ends.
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
    for (int i = 1; i < length; ++i) {
        const float value = run[i * stride];
        picked = isnan(picked) || (method == Max ? value > picked : value < picked) ? value : picked;
    }
    output[get_global_id(1) * width + get_global_id(0)] = picked;
}

// Kahan's sum: y keeps what rounding took from x, so thousands of slices add up as well as two.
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
    for (int i = 0; i < length; ++i) {
        const float value = run[i * stride];
        present += !isnan(value);
        sum = isnan(value) && method != Sum ? sum : kahanAdd(sum, value);
    }
    // OpenCL lets a division be a little off, and the mean of equal values should be that value.
    const float rough = sum.x / present;
    const float mean = isfinite(rough) ? rough + (fma(-rough, present, sum.x) + sum.y) / present : rough;

    // About the mean, in a second round, so that a bright background does not swamp a small spread.
    float2 squares = 0;
    for (int i = 0; method == Std && i < length; ++i) {
        const float value = run[i * stride];
        squares = isnan(value) ? squares : kahanAdd(squares, (value - mean) * (value - mean));
    }
    output[get_global_id(1) * width + get_global_id(0)] = method == Sum    ? sum.x
                                                          : method == Mean ? mean
                                                                           : sqrt(squares.x / present);
}
