// A point of an edge or of a stroke's middle, packed into the word of the pixel that it lies in. Zero means none.
//
//   bit  31      set for the ridge of a thin stroke, which thus outranks any edge
//   bits 30..21  the top of its gradient as a float, so that the steeper of two points is the larger word
//   bits 20..12  its normal, in 512ths of a turn
//   bits 11..0   its offset from the pixel's centre, six bits each for x and y

#include "kernels/common/rounding.cl"
#include "kernels/hough/line_constants.h"

#define RIDGE_BIT 0x80000000U

static inline uint packPoint(float gradient, int normal, float2 offset)
{
    const int2 steps = clamp(convert_int2((offset + 0.5F) * OffsetSteps + 0.5F), (int2)0, (int2)OffsetSteps);
    return max(as_uint(gradient) >> 21, 1U) << 21 | (normal & (FullTurn - 1)) << 12 | steps.x << 6 | steps.y;
}

static inline float gradientOf(uint point)
{
    return as_float((point & ~RIDGE_BIT) >> 21 << 21);
}

static inline int normalOf(uint point)
{
    return point >> 12 & (FullTurn - 1);
}

static inline float2 offsetOf(uint point)
{
    return (float2)(point >> 6 & OffsetSteps, point & OffsetSteps) * (1.0F / OffsetSteps) - 0.5F;
}

// The arctangent is formula 4.4.47 of Abramowitz and Stegun, "Handbook of Mathematical Functions", accurate to 1e-5.
static inline int normalFrom(float2 direction)
{
    const float2 size = fabs(direction);
    const bool isSteep = size.y > size.x;
    const float tangent = (isSteep ? size.x : size.y) / (isSteep ? size.y : size.x);
    const float square = tangent * tangent;
    const float radians =
        tangent *
        (0.9998660F + square * (-0.3302995F + square * (0.1801410F + square * (-0.0851330F + square * 0.0208351F))));
    const int inOctant = nearestInt(radians * (FullTurn / 2 * M_1_PI_F));
    const int inQuadrant = isSteep ? FullTurn / 4 - inOctant : inOctant;
    const int inHalf = direction.x < 0 ? FullTurn / 2 - inQuadrant : inQuadrant;
    return direction.y < 0 ? -inHalf : inHalf;
}

// The signed angle from normal `b` to normal `a`, wrapped to `period`, which is a power of two.
static inline int angleBetween(int a, int b, int period)
{
    return ((a - b + period / 2) & (period - 1)) - period / 2;
}

static inline bool isWithin(int angle, float degrees)
{
    return abs(angle) <= degrees * (FullTurn / 360.0F);
}

// Points are sparse, so those of the full image are stored in a list, indexed by blocks of 8×4 pixels. x has a bit for
// each pixel with a point, and y is the list index of the first.
typedef uint2 PointBlock;

static inline int blocksAcross(int width)
{
    return (width + BlockWidth - 1) / BlockWidth;
}

static inline uint bitOf(uint x, uint y)
{
    return 1U << (y % BlockHeight * BlockWidth + x % BlockWidth);
}

// The list index of the pixel's point, or -1.
static inline int pointIndexAt(global const PointBlock* blocks, int across, uint x, uint y)
{
    const PointBlock block = blocks[y / BlockHeight * across + x / BlockWidth];
    const uint bit = bitOf(x, y);
    return block.x & bit ? block.y + popcount(block.x & (bit - 1)) : -1;
}
