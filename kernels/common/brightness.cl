// The brightness of an image of type SAMPLE, and its quantisation.

#include "kernels/common/brightness_constants.h"
#include "kernels/common/join.cl"

static inline float brightness(global const SAMPLE* samples, int pixels, int channels, int pixel)
{
    if (channels == 1)
        return samples[pixel];
    if (channels == 3)
        return redWeight * samples[pixel] + greenWeight * samples[pixels + pixel] +
               blueWeight * samples[2 * pixels + pixel];
    float sum = 0;
    for (int channel = 0; channel < channels; ++channel)
        sum += samples[channel * pixels + pixel];
    return sum / channels;
}

enum { RunPixels = 8 };

// The brightness of the pixels from `pixel` on, and NaN after `count` of them.
static inline float8 brightnessOfRun(global const SAMPLE* samples, int pixels, int channels, int pixel, int count)
{
    if (channels == 1 && count >= RunPixels && pixel % RunPixels == 0)
        return convert_float8(*(global const JOIN(SAMPLE, 8)*)(samples + pixel));
    float values[RunPixels];
#pragma unroll
    for (int i = 0; i < RunPixels; ++i)
        values[i] = i < count ? brightness(samples, pixels, channels, pixel + i) : NAN;
    return vload8(0, values);
}

// A uint that sorts like the float, since OpenCL 1.2 has no float atomics.
static inline uint floatToOrderedUint(float value)
{
    return as_int(value) < 0 ? ~as_uint(value) : as_uint(value) | 0x80000000;
}

static inline float orderedUintToFloat(uint word)
{
    return as_float(word & 0x80000000 ? word & 0x7FFFFFFF : ~word);
}

// The factor that scales min..max to 0..top.
static inline float gainOf(float min, float max, int top)
{
    return max > min ? top / (max - min) : 0;
}

// The nearest integer in 0..top. NaN gives 0.
static inline uint quantise(float spread, int top)
{
    return (uint)(spread > 0 ? fmin(spread, (float)top) + 0.5F : 0);
}
