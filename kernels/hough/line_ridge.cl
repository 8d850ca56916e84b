// Finds the crest of a thin stroke that runs through a pixel, after Steger, "An unbiased detector of curvilinear
// structures" (1998): where the slope vanishes along the direction in which the picture curves most.

#include "kernels/common/rounding.cl"
#include "kernels/hough/edge_point.cl"
#include "kernels/hough/line_constants.h"

static inline float sampleAt(Picture image, int channel, int2 pixel)
{
    pixel = clamp(pixel, (int2)0, (int2)(image.width - 1, image.height - 1));
    return image.samples[(channel * image.height + pixel.y) * image.width + pixel.x];
}

// Their slope is the curvature. One that does not also stand out is the gap between two strokes.
__attribute__((always_inline)) static inline void findRidges(Surroundings around, float minGradient, EdgePoints* ridges)
{
    const FloatVec sign = around.xx + around.yy < 0 ? (FloatVec)1 : (FloatVec)-1; // Of a bright stroke
    const FloatVec xx = -sign * around.xx;
    const FloatVec yy = -sign * around.yy;
    const FloatVec xy = -sign * around.xy;
    const FloatVec curvature = 0.5F * (xx + yy) + magnitudeOf((Gradients){0.5F * (xx - yy), xy});
    const Gradients axis = choose(xx > yy, (Gradients){curvature - yy, xy}, (Gradients){xy, curvature - xx});
    const Gradients normal = {axis.x / magnitudeOf(axis), axis.y / magnitudeOf(axis)};
    const FloatVec shift = sign * (around.ofChannel.x * normal.x + around.ofChannel.y * normal.y) / curvature;
    const Gradients offset = {shift * normal.x, shift * normal.y};
    *ridges = (EdgePoints){curvature > ridgeToMinGradient * minGradient && curvature < INFINITY &&
                               fabs(offset.x) <= maxRidgeOffset && fabs(offset.y) <= maxRidgeOffset,
                           offset, normal, curvature};
}

static inline bool standsOut(Picture image, int channel, int2 pixel, float2 normal, float curvature, bool isBright)
{
    const float sign = isBright ? 1 : -1;
    const float height = sign * sampleAt(image, channel, pixel) - ridgeHeightToCurvature * curvature;
    int lower = 0;
#pragma unroll
    for (int i = 0; i < BackgroundProbes / 2; ++i) {
        const int2 reach = nearestInt2(normal * (float)(FirstProbeDistance + i * ProbeSpacing));
        lower += sign * sampleAt(image, channel, pixel - reach) < height;
        lower += sign * sampleAt(image, channel, pixel + reach) < height;
    }
    return lower >= MinLowerProbes;
}
