// Adds noise, a strip of samples per work-item. The random numbers depend only on the seed, the frame and the sample's
// position in the full image.

#include "kernels/common/box.cl"
#include "kernels/common/random.cl"
#include "kernels/common/strips.cl"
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

// `unit` is 1 / photons.
static inline float withShotNoise(float value, float photons, float unit, uint2 bits, uint seed, int frame, int2 pixel,
                                  int channel)
{
    const float mean = value * photons;
    if (!isfinite(mean))
        return value;
    if (mean < minMeanForNormal)
        return unit * countArrivals(mean, seed, frame, pixel, channel);
    return unit * countOfNormal(mean, randomNormal(bits));
}

// `amount` is, by kind, the sigma, the half width, the fraction of pixels or the photons per unit. `unit` is its
// inverse.
KERNEL_2D void addNoise(global const SAMPLE* restrict input, global float* restrict output, Box area, uint seed,
                        int frame, int kind, float amount, float unit, float2 pepperAndSalt)
{
    const int2 size = extentOf(area);
    if (!isInStrip(size, 0))
        return;
    const int channel = get_global_id(2);
    float values[ROWS];
    FOR_STRIP (i)
        values[i] = input[channel * size.x * size.y + stripIndex(size, size.x, i)];
    FOR_STRIP (i) {
        const int2 pixel = area.xy + stripPixel(i);
        // Salt and pepper affect all channels of a pixel alike.
        const uint4 bits = randomBits(seed, frame, pixel.x, pixel.y, kind == SaltAndPepper ? 0 : channel, 0);
        if (kind == Gaussian)
            values[i] = fma(amount, randomNormal(bits.xy), values[i]);
        else if (kind == Uniform)
            values[i] = fma(amount, fma(2, randomUniform(bits.x), -1), values[i]);
        else if (kind == Poisson)
            values[i] = withShotNoise(values[i], amount, unit, bits.xy, seed, frame, pixel, channel);
        else if (randomUniform(bits.x) < amount)
            values[i] = (bits.y & 1) ? pepperAndSalt.y : pepperAndSalt.x;
    }
    STORE_STRIP(output + channel * size.x * size.y, size, 1, i, values[i]);
}
