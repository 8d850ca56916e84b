// Normalises a thumbnail's correlation with a template's gradients, and lists its peaks.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/match/match_constants.h"

typedef struct {
    float x, y, correlation;
} TemplatePeak;

static inline float valueAt(global const float* image, Box area, int2 pixel)
{
    return image[indexIn(area, clamp(pixel, area.xy, area.zw - 1))];
}

KERNEL_2D void squareGradients(global const float* restrict image, Box area, global float* restrict squares)
{
    const int2 pixel = workItemPixel(area);
    if (!inBox(area, pixel))
        return;
    const float across = valueAt(image, area, pixel + (int2)(1, 0)) - valueAt(image, area, pixel - (int2)(1, 0));
    const float down = valueAt(image, area, pixel + (int2)(0, 1)) - valueAt(image, area, pixel - (int2)(0, 1));
    squares[indexIn(area, pixel)] = across * across + down * down;
}

// `energies` holds the squared gradients, summed over the window around each pixel.
KERNEL_2D void normaliseResponses(global const float* restrict image, global const float* restrict energies, Box area,
                                  global float* restrict responses)
{
    const int2 pixel = workItemPixel(area);
    if (!inBox(area, pixel))
        return;
    const int i = indexIn(area, pixel);
    const float norm = sqrt(energies[i]);
    responses[i] = norm > flatWindowRatio * fabs(image[i]) && !isnan(responses[i]) ? responses[i] / norm : 0;
}

// The vertex of the parabola through three samples, from the middle one.
static inline float vertexOf(float before, float peak, float after)
{
    const float curvature = before - 2 * peak + after;
    return curvature < 0 ? 0.5F * (before - after) / curvature : 0;
}

KERNEL_2D void findTemplatePeaks(global const float* restrict correlations, Box area, Box core, global uint* counts,
                                 global TemplatePeak* peaks, List list)
{
    const int2 pixel = workItemPixel(core);
    if (!inBox(core, pixel) || !(valueAt(correlations, area, pixel) > minListedCorrelation))
        return;
    float around[9];
    bool isPeak = true;
#pragma unroll
    for (int i = 0; i < 9; ++i)
        around[i] = valueAt(correlations, area, pixel + (int2)(i % 3 - 1, i / 3 - 1));
        // Of equal neighbours, the first in row order is the peak.
#pragma unroll
    for (int i = 0; i < 4; ++i)
        isPeak &= around[4] > around[i] && around[4] >= around[8 - i];
    uint slot;
    if (isPeak && claimSlot(counts, list, &slot))
        peaks[slot] = (TemplatePeak){pixel.x + vertexOf(around[3], around[4], around[5]),
                                     pixel.y + vertexOf(around[1], around[4], around[7]), around[4]};
}
