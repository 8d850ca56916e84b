// Finds the edge that runs through a pixel, as in Devernay, "A non-maxima suppression method for edge detection with
// sub-pixel accuracy" (1995): the slope must peak along the row or the column, whichever crosses the edge more
// squarely.

#include "kernels/common/slope_levels.cl"
#include "kernels/hough/edge_rules.h"
#include "kernels/hough/surroundings.cl"

// In the lanes that have none, the rest means nothing.
typedef struct {
    Wholes isThere;
    Gradients offset;    // From the pixel's centre
    Gradients direction; // Of length one, towards the brighter side
    Lanes slope;
} EdgePoints;

__attribute__((always_inline)) static inline void findEdgePoints(Surroundings around, float leastSlope,
                                                                 EdgePoints* edges)
{
    const Lanes slope = sizesOf(around.own);
    const Lanes sizeX = fabs(around.own.x);
    const Lanes sizeY = fabs(around.own.y);
    const Wholes peaksAlongRow = slope > around.left && slope >= around.right && sizeX >= nearlyDiagonal * sizeY;
    const Wholes peaksAlongColumn = slope > around.up && slope >= around.down && sizeY >= nearlyDiagonal * sizeX;
    const Wholes takesRow = sizeX >= sizeY ? peaksAlongRow : !peaksAlongColumn;
    const Lanes before = takesRow ? around.left : around.up;
    const Lanes after = takesRow ? around.right : around.down;
    const Lanes shift = 0.5F * (after - before) / ((slope - before) + (slope - after));
    *edges = (EdgePoints){slope > leastSlope && slope < INFINITY && (peaksAlongRow || peaksAlongColumn),
                          {takesRow ? shift : (Lanes)0, takesRow ? (Lanes)0 : shift},
                          {around.own.x / slope, around.own.y / slope},
                          slope};
}

#define PAIR_IN_LANE(gradients, lane) ((float2)(LANE((gradients).x, lane), LANE((gradients).y, lane)))
