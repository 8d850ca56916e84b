// A group first compacts its tile's sparse points into a list, so that all work-items stay busy afterwards.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"

typedef struct {
    ushort indices[TILE_X * TILE_Y];
    uint count;
} TileList;

static inline int2 cornerOfTile(void)
{
    return (int2)(get_group_id(0) * TILE_X, get_group_id(1) * TILE_Y);
}

static inline int2 positionInTile(uint i)
{
    return (int2)(i % TILE_X, i / TILE_X);
}

// Lists the points within `bounds` that have none of the `barred` bits.
static inline void listTile(global const uint* points, Box area, Box bounds, int2 corner, uint barred,
                            local TileList* list)
{
    if (isGroupLeader())
        list->count = 0;
    syncGroup();
#pragma unroll 4
    FOR_LOCAL (i, TILE_X * TILE_Y) {
        const int2 pixel = corner + positionInTile(i);
        const uint point = pixel.x < bounds.z && pixel.y < bounds.w ? points[indexIn(area, pixel)] : 0;
        if (point != 0 && !(point & barred))
            list->indices[atomicIncLocal(&list->count)] = i;
    }
    syncGroup();
}
