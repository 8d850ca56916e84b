// Adds noise, one sample per work-item. The random numbers depend only on the seed, the frame and the sample's position
// in the full image.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"
#include "kernels/common/random.cl"
#include "kernels/prepare/noise_constants.h"

#pragma OPENCL FP_CONTRACT OFF

enum { Gaussian, Uniform, SaltAndPepper, Poisson };

// A Poisson variate: the number of unit-rate arrivals before time `mean`.
static inline float countArrivals(float mean, uint seed, int frame, int2 pixel, int channel)
{
    float time = 0;
    for (uint count = 0;; ++count) {
        const uint4 bits = randomBits(seed, frame, pixel.x, pixel.y, channel, count / 4);
        const uint words[] = {bits.x, bits.y, bits.z, bits.w};
        time -= portableLog(randomUniform(words[count % 4]));
        if (time > mean)
            return count;
    }
}

// The Cornish-Fisher expansion to its second term.
static inline float countOfNormal(float mean, float normal)
{
    return floor(fma(portableSqrt(mean), normal, fma(fma(normal, normal, -1), 1.0f / 6, mean)) + 0.5f);
}

// `size` is, by kind, the sigma, the half width, the fraction of pixels or the photons per unit. `unit` is 1 / size.
KERNEL_2D void addNoise(global const SAMPLE* restrict input, global float* restrict output, Box area, uint seed,
                        int frame, int kind, float size, float unit, float2 pepperAndSalt)
{
    const int2 pixel = workItemPixel(area);
    if (!inBox(area, pixel))
        return;
    const int channel = get_global_id(2);
    const int i = channel * extentOf(area).x * extentOf(area).y + indexIn(area, pixel);
    const float value = input[i];

    // Salt and pepper affect all channels of a pixel alike.
    const uint4 bits = randomBits(seed, frame, pixel.x, pixel.y, kind == SaltAndPepper ? 0 : channel, 0);
    const float mean = value * size;
    if (kind == Gaussian)
        output[i] = fma(size, randomNormal(bits.xy), value);
    else if (kind == Uniform)
        output[i] = fma(size, fma(2, randomUniform(bits.x), -1), value);
    else if (kind == SaltAndPepper)
        output[i] = randomUniform(bits.x) >= size ? value : (bits.y & 1) ? pepperAndSalt.y : pepperAndSalt.x;
    else if (!isfinite(mean))
        output[i] = value;
    else if (mean < minMeanForNormal)
        output[i] = unit * countArrivals(mean, seed, frame, pixel, channel);
    else
        output[i] = unit * countOfNormal(mean, randomNormal(bits.xy));
}
