// The part of an image or a volume that is on the device. Mirrors engine/ops/restore/deconvolution.h.

#include "kernels/common/group.cl"

typedef struct {
    int x, y, z;
} Triple;

typedef struct {
    Triple size, origin;       // The origin is in the full image
    Triple coreStart, coreEnd; // Likewise
    Triple fullSize;
    int pixelStride, channelStride;
} Block;

static inline int3 vectorOf(Triple triple)
{
    return (int3)(triple.x, triple.y, triple.z);
}

static inline int voxelIndex(Triple size, int3 voxel)
{
    return (voxel.z * size.y + voxel.y) * size.x + voxel.x;
}

static inline int sampleIndex(Block block, int channel, int3 voxel)
{
    return voxelIndex(block.size, voxel) * block.pixelStride + channel * block.channelStride;
}

static inline int3 clampedTo(Triple size, int3 voxel)
{
    return (int3)(clamp(voxel.x, 0, size.x - 1), clamp(voxel.y, 0, size.y - 1), clamp(voxel.z, 0, size.z - 1));
}

// For a launch with a work-item for each voxel.
static inline bool findOwnVoxel(Triple size, int3* voxel)
{
    *voxel = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    return voxel->x < size.x && voxel->y < size.y;
}

// The first voxel of that row of the core, in the block.
static inline int3 startOfCoreRow(Block block, int row)
{
    const int height = block.coreEnd.y - block.coreStart.y;
    return vectorOf(block.coreStart) - vectorOf(block.origin) + (int3)(0, row % height, row / height);
}

static inline int coreRowsOf(Block block)
{
    return (block.coreEnd.y - block.coreStart.y) * (block.coreEnd.z - block.coreStart.z);
}
