// SURF's descriptor. A cell has the sums of du, dv, |du| and |dv|, where u lies along the keypoint's angle. With a
// PER_CELL of 8, the first four are of the samples whose other slope is negative, and the last four of the rest.

#include "kernels/features/wavelet.cl"

static inline float2 sampleOf(float2 slope)
{
    return slope;
}

static inline float termOf(float2 sample, int term)
{
    const float2 slopes = term % 2 == 0 ? sample : sample.yx;
    if (PER_CELL == 8 && (slopes.y < 0) != (term < 4))
        return 0;
    return term % 4 < 2 ? slopes.x : fabs(slopes.x);
}

static inline void finishNumbers(local const float* numbers, float toLengthOne, global float* descriptor)
{
    FOR_SHARE (number, Cells * PER_CELL)
        descriptor[number] = toLengthOne * numbers[number];
}

#include "kernels/features/describe.cl"
