// Haar wavelets on the integral image, from which orientations and descriptors are made.

#include "kernels/common/rounding.cl"
#include "kernels/features/keypoint.cl"

// The x and y responses over a square of side 2 × `radius`, or zero if it is not fully inside the image.
static inline float2 wavelet(Integral integral, float2 position, int radius)
{
    // The square is centred on the pixel corner nearest to `position`. A negative position rounds the wrong way, but is
    // rejected anyway.
    const int x = (int)(position.x + 1);
    const int y = (int)(position.y + 1);
    if (!inBox(integral.area + (int4)(radius, radius, 1 - radius, 1 - radius), (int2)(x, y)) ||
        hasMissing(integral, x - radius, y - radius, x + radius, y + radius))
        return 0;
    const uint whole = boxSum(integral, x - radius, y - radius, x + radius, y + radius);
    return (float2)(as_int(whole - 2 * boxSum(integral, x - radius, y - radius, x, y + radius)),
                    as_int(whole - 2 * boxSum(integral, x - radius, y - radius, x + radius, y)));
}

static inline float gaussian(float2 offset, float sigma)
{
    return exp(-dot(offset, offset) / (2 * sigma * sigma));
}

// The gradient at sample `i` of the keypoint's patch, along its angle and across it.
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
