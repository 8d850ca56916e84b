// Finds the edge through a pixel, as in Devernay, "A non-maxima suppression method for edge detection with sub-pixel
// accuracy" (1995): the gradient must peak along the row or the column, whichever is closer to its direction.

#include "kernels/common/gradient_stats.cl"
#include "kernels/hough/derivatives.cl"
#include "kernels/hough/edge_constants.h"

// The other members are undefined in lanes where `isThere` is false.
typedef struct {
    IntVec isThere;
    Gradients offset;    // From the pixel's centre
    Gradients direction; // Unit length, towards the brighter side
    FloatVec gradient;
} EdgePoints;

__attribute__((always_inline)) static inline void findEdgePoints(Derivatives around, float minGradient,
                                                                 EdgePoints* edges)
{
    const FloatVec gradient = magnitudeOf(around.own);
    const FloatVec sizeX = fabs(around.own.x);
    const FloatVec sizeY = fabs(around.own.y);
    const IntVec peaksAlongRow = gradient > around.left && gradient >= around.right && sizeX >= nearlyDiagonal * sizeY;
    const IntVec peaksAlongColumn = gradient > around.up && gradient >= around.down && sizeY >= nearlyDiagonal * sizeX;
    const IntVec takesRow = sizeX >= sizeY ? peaksAlongRow : !peaksAlongColumn;
    const FloatVec before = takesRow ? around.left : around.up;
    const FloatVec after = takesRow ? around.right : around.down;
    const FloatVec shift = 0.5F * (after - before) / ((gradient - before) + (gradient - after));
    *edges = (EdgePoints){gradient > minGradient && gradient < INFINITY && (peaksAlongRow || peaksAlongColumn),
                          {takesRow ? shift : (FloatVec)0, takesRow ? (FloatVec)0 : shift},
                          {around.own.x / gradient, around.own.y / gradient},
                          gradient};
}

#define FLOAT2_LANE(gradients, lane) ((float2)(LANE((gradients).x, lane), LANE((gradients).y, lane)))
