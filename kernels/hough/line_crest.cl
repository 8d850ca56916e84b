// Finds the crest of a thin stroke that runs through a pixel, after Steger, "An unbiased detector of curvilinear
// structures" (1998): where the slope vanishes along the direction in which the picture curves most.

#include "kernels/hough/edge_point.cl"
#include "kernels/hough/line_rules.h"

static inline float sampleAt(Picture picture, int channel, int2 pixel)
{
    pixel = clamp(pixel, (int2)0, (int2)(picture.width - 1, picture.height - 1));
    return picture.samples[(channel * picture.height + pixel.y) * picture.width + pixel.x];
}

// The second differences along x, along y, and mixed.
static inline float3 hessianAt(Picture picture, int channel, int2 pixel)
{
    float v[9];
#pragma unroll
    for (int i = 0; i < 9; ++i)
        v[i] = sampleAt(picture, channel, pixel + (int2)(i % 3 - 1, i / 3 - 1));
    const float3 rows =
        (float3)((v[0] - v[1]) + (v[2] - v[1]), (v[3] - v[4]) + (v[5] - v[4]), (v[6] - v[7]) + (v[8] - v[7]));
    const float3 columns =
        (float3)((v[0] - v[3]) + (v[6] - v[3]), (v[1] - v[4]) + (v[7] - v[4]), (v[2] - v[5]) + (v[8] - v[5]));
    return (float3)(rows.x + 2 * rows.y + rows.z, columns.x + 2 * columns.y + columns.z,
                    (v[0] - v[2]) + (v[8] - v[6])) /
           4;
}

// `crest->slope` is its curvature.
static inline bool findCrest(Picture picture, int2 pixel, float leastSlope, EdgePoint* crest)
{
    int channel = 0;
    float3 hessian = hessianAt(picture, 0, pixel);
    for (int other = 1; other < picture.channels; ++other) {
        const float3 rival = hessianAt(picture, other, pixel);
        if (fabs(rival.x + rival.y) > fabs(hessian.x + hessian.y)) {
            channel = other;
            hessian = rival;
        }
    }
    const float sign = hessian.x + hessian.y < 0 ? 1 : -1; // Of a bright stroke
    hessian *= -sign;
    const float curvature =
        0.5F * (hessian.x + hessian.y) + sizeOf((float2)(0.5F * (hessian.x - hessian.y), hessian.z));
    if (!(curvature > crestToLeastSlope * leastSlope && isfinite(curvature)))
        return false;

    const float2 axis =
        hessian.x > hessian.y ? (float2)(curvature - hessian.y, hessian.z) : (float2)(hessian.z, curvature - hessian.x);
    const float2 normal = axis / sizeOf(axis);
    const float2 offset =
        normal * (sign * dot(sobel(picture, channel, pixel.x, pixel.y), normal) / (sobelGain * curvature));
    if (!(fabs(offset.x) <= crestOverreach && fabs(offset.y) <= crestOverreach))
        return false;

    const float height = sign * sampleAt(picture, channel, pixel) - crestToCurvature * curvature;
    int lower = 0;
    for (int i = 0; i < GroundSamples; ++i) {
        const float2 reach = normal * (float)((NearestGround + i / 2 * GroundSpacing) * (i % 2 ? 1 : -1));
        lower += sign * sampleAt(picture, channel, pixel + convert_int2_rte(reach)) < height;
    }
    *crest = (EdgePoint){offset, normal, curvature};
    return lower >= LowerGroundSamples;
}
