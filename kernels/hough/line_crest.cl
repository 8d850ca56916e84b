// Finds the crest of a thin stroke that runs through a pixel, after Steger, "An unbiased detector of curvilinear
// structures" (1998): where the slope vanishes along the direction in which the picture curves most.

#include "kernels/common/rounding.cl"
#include "kernels/hough/edge_point.cl"
#include "kernels/hough/line_rules.h"

static inline float sampleAt(Picture picture, int channel, int2 pixel)
{
    pixel = clamp(pixel, (int2)0, (int2)(picture.width - 1, picture.height - 1));
    return picture.samples[(channel * picture.height + pixel.y) * picture.width + pixel.x];
}

// Their slope is the curvature. One that does not also stand out is the gap between two strokes.
__attribute__((always_inline)) static inline void findCrests(Surroundings around, float leastSlope, EdgePoints* crests)
{
    const Lanes sign = around.xx + around.yy < 0 ? (Lanes)1 : (Lanes)-1; // Of a bright stroke
    const Lanes xx = -sign * around.xx;
    const Lanes yy = -sign * around.yy;
    const Lanes xy = -sign * around.xy;
    const Lanes curvature = 0.5F * (xx + yy) + sizesOf((Gradients){0.5F * (xx - yy), xy});
    const Gradients axis = choose(xx > yy, (Gradients){curvature - yy, xy}, (Gradients){xy, curvature - xx});
    const Gradients normal = {axis.x / sizesOf(axis), axis.y / sizesOf(axis)};
    const Lanes shift = sign * (around.ofChannel.x * normal.x + around.ofChannel.y * normal.y) / curvature;
    const Gradients offset = {shift * normal.x, shift * normal.y};
    *crests = (EdgePoints){curvature > crestToLeastSlope * leastSlope && curvature < INFINITY &&
                               fabs(offset.x) <= crestOverreach && fabs(offset.y) <= crestOverreach,
                           offset, normal, curvature};
}

static inline bool standsOut(Picture picture, int channel, int2 pixel, float2 normal, float curvature, bool isBright)
{
    const float sign = isBright ? 1 : -1;
    const float height = sign * sampleAt(picture, channel, pixel) - crestToCurvature * curvature;
    int lower = 0;
#pragma unroll
    for (int i = 0; i < GroundSamples / 2; ++i) {
        const int2 reach = nearestWhole(normal * (float)(NearestGround + i * GroundSpacing));
        lower += sign * sampleAt(picture, channel, pixel - reach) < height;
        lower += sign * sampleAt(picture, channel, pixel + reach) < height;
    }
    return lower >= LowerGroundSamples;
}
