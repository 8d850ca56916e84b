// What the SURF kernels share.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/features/surf_rules.h"

typedef struct {
    float x, y, size, angle, response;
} Keypoint;

typedef struct {
    global const uint* sums;
    int width, height; // Of the picture; the sums have one more of each
} Integral;

// The sum of the pixels from (left, top) up to, but not including, (right, bottom).
static inline uint boxSum(Integral integral, int left, int top, int right, int bottom)
{
    const int upper = top * (integral.width + 1);
    const int lower = bottom * (integral.width + 1);
    return integral.sums[lower + right] - integral.sums[lower + left] - integral.sums[upper + right] +
           integral.sums[upper + left];
}
