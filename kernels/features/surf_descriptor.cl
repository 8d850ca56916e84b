// SURF's descriptor. A cell has the sums of du, dv, |du| and |dv|, where u lies along the keypoint's angle. With a
// PER_CELL of 8, the first four cover the samples whose other component is negative, and the last four the rest.

#include "kernels/features/wavelet.cl"

static inline float2 sampleOf(float2 gradient)
{
    return gradient;
}

static inline float termOf(float2 sample, int term)
{
    const float2 gradients = term % 2 == 0 ? sample : sample.yx;
    if (PER_CELL == 8 && (gradients.y < 0) != (term < 4))
        return 0;
    return term % 4 < 2 ? gradients.x : fabs(gradients.x);
}

static inline void normaliseDescriptor(local const float* numbers, float inverseNorm, global float* descriptor)
{
    FOR_LOCAL (number, Cells * PER_CELL)
        descriptor[number] = inverseNorm * numbers[number];
}

#include "kernels/features/describe.cl"
