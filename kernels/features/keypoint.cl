// The integral image lookups common to the SURF kernels.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"
#include "kernels/common/keypoint.cl"
#include "kernels/common/list.cl"
#include "kernels/features/surf_constants.h"

typedef struct {
    global const uint* sums;
    Box area; // The sums have one more row and column. If MAY_BE_MISSING, a second plane counts the missing pixels.
} Integral;

// The sum of the pixels from (left, top) up to, but not including, (right, bottom).
static inline uint boxSum(Integral integral, int left, int top, int right, int bottom)
{
    const int pitch = extentOf(integral.area).x + 1;
    const int upper = (top - integral.area.y) * pitch - integral.area.x;
    const int lower = (bottom - integral.area.y) * pitch - integral.area.x;
    return integral.sums[lower + right] - integral.sums[lower + left] - integral.sums[upper + right] +
           integral.sums[upper + left];
}

// Missing data is treated like the outside of the image: no filter may touch it.
static inline bool hasMissing(Integral integral, int left, int top, int right, int bottom)
{
    const int2 size = extentOf(integral.area) + 1;
    return MAY_BE_MISSING &&
           boxSum((Integral){integral.sums + size.x * size.y, integral.area}, left, top, right, bottom) != 0;
}
