// Finds the ridge of a thin stroke through a pixel, after Steger, "An unbiased detector of curvilinear structures"
// (1998): where the gradient vanishes along the direction of greatest curvature.

#include "kernels/common/rounding.cl"
#include "kernels/hough/edge_point.cl"
#include "kernels/hough/line_constants.h"

static inline float sampleAt(Image image, int channel, int2 pixel)
{
    pixel = clamp(pixel, (int2)0, (int2)(image.width - 1, image.height - 1));
    return image.samples[(channel * image.height + pixel.y) * image.width + pixel.x];
}

// A ridge's `gradient` holds its curvature. One that fails standsOut() is only the gap between two strokes.
__attribute__((always_inline)) static inline void findRidges(Derivatives around, float minGradient, EdgePoints* ridges)
{
    const FloatVec sign = around.xx + around.yy < 0 ? (FloatVec)1 : (FloatVec)-1; // 1 for a bright stroke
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

static inline bool standsOut(Image image, int channel, int2 pixel, float2 normal, float curvature, bool isBright)
{
    const float sign = isBright ? 1 : -1;
    const float height = sign * sampleAt(image, channel, pixel) - ridgeHeightToCurvature * curvature;
    int lower = 0;
#pragma unroll
    for (int i = 0; i < BackgroundProbes / 2; ++i) {
        const int2 probe = nearestInt2(normal * (float)(FirstProbeDistance + i * ProbeSpacing));
        lower += sign * sampleAt(image, channel, pixel - probe) < height;
        lower += sign * sampleAt(image, channel, pixel + probe) < height;
    }
    return lower >= MinLowerProbes;
}
