// The brightness of a picture of SAMPLE, and its range as extremes.cl leaves it.

#include "kernels/common/brightness_rules.h"

static inline float brightness(global const SAMPLE* samples, int pixels, int channels, int pixel)
{
    if (channels == 1)
        return samples[pixel];
    return redWeight * samples[pixel] + greenWeight * samples[pixels + pixel] +
           blueWeight * samples[2 * pixels + pixel];
}

// A word that orders as the float does, since OpenCL 1.2 has no atomics on floats.
static inline uint orderedWord(float value)
{
    return as_int(value) < 0 ? ~as_uint(value) : as_uint(value) | 0x80000000;
}

static inline float orderedValue(uint word)
{
    return as_float(word & 0x80000000 ? word & 0x7FFFFFFF : ~word);
}

static inline float leastOf(global const uint* extremes)
{
    return -orderedValue(extremes[1]);
}

static inline float mostOf(global const uint* extremes)
{
    return orderedValue(extremes[0]);
}

// What spreads the range over 0..top.
static inline float gainOf(global const uint* extremes, int top)
{
    const float range = mostOf(extremes) - leastOf(extremes);
    return range > 0 ? top / range : 0;
}

// The nearest whole number in 0..top. NaN gives 0.
static inline uint levelOf(float spread, int top)
{
    return (uint)(spread > 0 ? fmin(spread, (float)top) + 0.5F : 0);
}
