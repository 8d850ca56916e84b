// What `particles` estimates about an image. The structs mirror engine/ops/particles/foreground.h.

#include "kernels/particles/particle_constants.h"
#include "kernels/particles/slab.cl"

// The background is estimated on a grid of square cells.
typedef struct {
    int across, down;
    int side;   // In blocks
    int radius; // Of the opening, in cells
} CellGrid;

typedef struct {
    int channel;
    float brightness; // Positive if most of the image lies nearer to its lower envelope than to its upper one
    float meanLower, meanUpper;
} Background;

// After the image has been turned so that objects are bright, and its background has been subtracted.
typedef struct {
    float sign;      // 1 for bright objects, and -1 for dark ones
    float noise;     // Of the gradient
    float level;     // The typical value on an edge. Infinite if there is no edge.
    float gradient;  // The typical gradient there
    float threshold; // The typical one, in the image's own values
} Levels;

// The lower envelope in x, and the upper one negated in y. Each is the background for one polarity.
static inline float2 envelopesAt(global const float2* cells, CellGrid grid, int3 pixel)
{
    const float2 last = (float2)(grid.across - 1, grid.down - 1);
    const float2 at = clamp((convert_float2(pixel.xy) + 0.5F) / (grid.side * MeanBlockSide) - 0.5F, (float2)0, last);
    const int2 low = convert_int2(at);
    const int2 high = min(low + 1, (int2)(grid.across - 1, grid.down - 1));
    const float2 part = at - convert_float2(low);
    global const float2* above = cells + low.y * grid.across;
    global const float2* below = cells + high.y * grid.across;
    return mix(mix(above[low.x], above[high.x], part.x), mix(below[low.x], below[high.x], part.x), part.y);
}
