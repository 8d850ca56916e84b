// Haar wavelets on the integral image, from which orientations and descriptors are made.

#include "kernels/common/rounding.cl"
#include "kernels/features/keypoint.cl"

// The slopes along x and y over a square of twice `reach`, or zero if that is not wholly in the picture.
static inline float2 wavelet(Integral integral, float2 place, int reach)
{
    // The square's middle is the corner between pixels that is nearest to `place`.
    // A place before the picture rounds the wrong way, but is outside all the same.
    const int x = (int)(place.x + 1);
    const int y = (int)(place.y + 1);
    if (!inBox(integral.area + (int4)(reach, reach, 1 - reach, 1 - reach), (int2)(x, y)) ||
        hasMissing(integral, x - reach, y - reach, x + reach, y + reach))
        return 0;
    const uint whole = boxSum(integral, x - reach, y - reach, x + reach, y + reach);
    return (float2)(as_int(whole - 2 * boxSum(integral, x - reach, y - reach, x, y + reach)),
                    as_int(whole - 2 * boxSum(integral, x - reach, y - reach, x + reach, y)));
}

static inline float gaussian(float2 offset, float sigma)
{
    return exp(-dot(offset, offset) / (2 * sigma * sigma));
}

// The slope at sample `i` of the keypoint's patch, along its angle and across it.
static inline float2 patchGradient(Integral integral, Keypoint keypoint, float2 along, int i)
{
    const float scale = scalePerSize * keypoint.size;
    const float2 across = (float2)(-along.y, along.x);
    const float2 offset = scale * ((float2)(i % PatchSamples, i / PatchSamples) - 0.5F * (PatchSamples - 1));
    const float2 gradient =
        wavelet(integral, (float2)(keypoint.x, keypoint.y) + offset.x * along + offset.y * across, nearestInt(scale));
    return (float2)(dot(gradient, along), dot(gradient, across));
}

static inline float2 directionOf(Keypoint keypoint)
{
    return (float2)(cospi(keypoint.angle / 180), sinpi(keypoint.angle / 180));
}
