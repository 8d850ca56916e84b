// The geometry that the kernels of this folder share. They serve images and volumes alike: an image is a volume of one
// slice. A tile is a slab of whole rows or whole slices, so no run of pixels crosses from one tile to the next.
//
// Rows are counted through all slices. The structs mirror engine/ops/particles/slab.h.

#include "kernels/common/group.cl"

// Whole rows, from `top`, of the slices from `front`.
typedef struct {
    int top, front, height, depth;
} Rows;

typedef struct {
    int width, height, depth;
    int words; // In one row of a bit mask
    Rows area, core;
} Slab;

typedef struct {
    float x, y, z;
} Spacing;

// Where an image's samples lie, whether its channels are planar or interleaved.
typedef struct {
    int channels, pixelStride, channelStride;
} Layout;

static inline int rowOf(Slab slab, int3 pixel)
{
    return pixel.z * slab.height + pixel.y;
}

// Counts the pixels of the full image in reading order.
static inline uint positionOf(Slab slab, int3 pixel)
{
    return rowOf(slab, pixel) * slab.width + pixel.x;
}

static inline int3 pixelAt(Slab slab, uint position)
{
    const uint row = position / slab.width;
    const uint z = slab.depth > 1 ? row / slab.height : 0;
    return (int3)(position - row * slab.width, row - z * slab.height, z);
}

static inline bool isInImage(Slab slab, int3 pixel)
{
    return (uint)pixel.x < slab.width && (uint)pixel.y < slab.height && (uint)pixel.z < slab.depth;
}

static inline bool isIn(Rows rows, int3 pixel)
{
    return (uint)(pixel.y - rows.top) < rows.height && (uint)(pixel.z - rows.front) < rows.depth;
}

// The pixel's index in an image that holds the tile's area.
static inline int indexOf(Slab slab, int3 pixel)
{
    return ((pixel.z - slab.area.front) * slab.area.height + pixel.y - slab.area.top) * slab.width + pixel.x;
}

// This work-item's pixel, in a launch with a work-item for each `run` pixels of those rows. False if it has none.
static inline bool findOwnPixel(Slab slab, Rows rows, int run, int3* pixel)
{
    *pixel = (int3)(get_global_id(0) * run, rows.top + get_global_id(1), rows.front + get_global_id(2));
    return pixel->x < slab.width && get_global_id(1) < rows.height;
}

// The offsets of a pixel's six neighbours in the tile's area. Those past its border are 0, which replicates it.
typedef struct {
    int left, right, up, down, before, after;
} Around;

static inline Around around(Slab slab, int3 pixel)
{
    const Rows area = slab.area;
    const int slice = slab.width * area.height;
    return (Around){pixel.x > 0 ? -1 : 0,
                    pixel.x + 1 < slab.width ? 1 : 0,
                    pixel.y > area.top ? -slab.width : 0,
                    pixel.y + 1 < area.top + area.height ? slab.width : 0,
                    pixel.z > area.front ? -slice : 0,
                    pixel.z + 1 < area.front + area.depth ? slice : 0};
}

// The magnitude, by central differences. `value` points at the pixel.
static inline float gradientAt(global const float* value, Around to, float sliceSpacing)
{
    const float3 twice = (float3)(value[to.right] - value[to.left], value[to.down] - value[to.up],
                                  to.after == to.before ? 0 : (value[to.after] - value[to.before]) / sliceSpacing);
    return 0.5F * sqrt(twice.x * twice.x + twice.y * twice.y + twice.z * twice.z);
}

// The second derivatives xx, yy and xy within the pixel's slice.
static inline float3 hessianAt(global const float* value, Around to)
{
    return (float3)((value[to.left] - *value) + (value[to.right] - *value),
                    (value[to.up] - *value) + (value[to.down] - *value),
                    0.25F * ((value[to.up + to.left] - value[to.up + to.right]) +
                             (value[to.down + to.right] - value[to.down + to.left])));
}
