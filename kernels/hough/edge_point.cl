// Finds the edge that runs through a pixel, as in Devernay, "A non-maxima suppression method for edge detection with
// sub-pixel accuracy" (1995): the slope must peak along the row or the column, whichever crosses the edge more
// squarely.

#include "kernels/common/slope_levels.cl"
#include "kernels/common/sobel.cl"
#include "kernels/hough/edge_rules.h"

typedef struct {
    float2 offset;    // From the pixel's centre
    float2 direction; // Of length one, towards the brighter side
    float slope;
} EdgePoint;

static inline float slopeAt(Picture picture, int x, int y)
{
    return contains(picture, x, y) ? sizeOf(strongestSobel(picture, x, y)) / sobelGain : INFINITY;
}

static inline bool peaksAlong(Picture picture, int x, int y, int2 across, float slope, float2* offset)
{
    const float before = slopeAt(picture, x - across.x, y - across.y);
    if (!(slope > before))
        return false;
    const float after = slopeAt(picture, x + across.x, y + across.y);
    *offset = convert_float2(across) * (0.5F * (after - before) / ((slope - before) + (slope - after)));
    return slope >= after;
}

static inline bool findEdgePoint(Picture picture, int x, int y, float leastSlope, EdgePoint* edge)
{
    const float2 gradient = strongestSobel(picture, x, y) / sobelGain;
    const float slope = sizeOf(gradient);
    if (!(slope > leastSlope && isfinite(slope)))
        return false;
    edge->direction = gradient / slope;
    edge->slope = slope;
    const float2 size = fabs(gradient);
    const int2 across = size.x >= size.y ? (int2)(1, 0) : (int2)(0, 1);
    return peaksAlong(picture, x, y, across, slope, &edge->offset) ||
           (min(size.x, size.y) >= nearlyDiagonal * max(size.x, size.y) &&
            peaksAlong(picture, x, y, across.yx, slope, &edge->offset));
}
