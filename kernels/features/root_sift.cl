// A RootSIFT-like descriptor on SURF's patch. Each cell is a histogram of gradient directions.

#include "kernels/features/wavelet.cl"

// The gradient's magnitude, and its direction in bins.
static inline float2 sampleOf(float2 gradient)
{
    return (float2)(sqrt(dot(gradient, gradient)), (atan2pi(gradient.y, gradient.x) + 1) * (DirectionBins / 2));
}

// A sample is shared between the two nearest bins.
static inline float termOf(float2 sample, int bin)
{
    const float apart = fabs(sample.y - bin);
    return sample.x * max(1 - min(apart, DirectionBins - apart), 0.0F);
}

static inline void normaliseDescriptor(local const float* numbers, float inverseNorm, global float* descriptor)
{
    float sum = 0;
    for (int number = 0; number < Cells * PER_CELL; ++number)
        sum += min(inverseNorm * numbers[number], histogramCap);
    FOR_LOCAL (number, Cells * PER_CELL)
        descriptor[number] = sum > 0 ? sqrt(min(inverseNorm * numbers[number], histogramCap) / sum) : 0;
}

#include "kernels/features/describe.cl"
