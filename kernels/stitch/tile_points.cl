// Bins a tile into a thumbnail, and finds the points by which its neighbours are recognised. A work-item takes one
// pixel of the thumbnail.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/stitch/tile_constants.h"

// Missing data counts as 0. `brightness` is the mean of the channels.
KERNEL_2D void binTile(global const SAMPLE* restrict tile, int2 tileSize, int channels, int binning, int2 size,
                       global float* restrict thumbnail, global float* restrict brightness)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    float total = 0;
    for (int channel = 0; channel < channels; ++channel) {
        global const SAMPLE* corner = tile + (channel * tileSize.y + y * binning) * tileSize.x + x * binning;
        float sum = 0;
        for (int down = 0; down < binning; ++down) {
            for (int across = 0; across < binning; ++across) {
                const float value = corner[down * tileSize.x + across];
                sum += isfinite(value) ? value : 0;
            }
        }
        total += thumbnail[(channel * size.y + y) * size.x + x] = sum / (binning * binning);
    }
    brightness[y * size.x + x] = total / channels;
}

// Mirrors engine/ops/stitch/tile_features.cpp.
typedef struct {
    int y, x;
    float patch[PatchLength];
} PatchPoint;

// Lists the pixels whose detail is stronger than any other within `radius`, which is at most PatchRadius.
KERNEL_2D void findTilePoints(global const float* restrict fine, global const float* restrict coarse, int2 size,
                              int radius, global uint* counts, global PatchPoint* restrict points, List list)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < PatchRadius || y < PatchRadius || x + PatchRadius >= size.x || y + PatchRadius >= size.y)
        return;
    const int own = y * size.x + x;
    const float strength = fabs(fine[own] - coarse[own]);
    // The nearest pixels are tried first, since they rule out most.
    for (int reach = 1; reach <= radius; reach = reach < radius ? radius : reach + 1) {
        for (int down = -reach; down <= reach; ++down) {
            for (int other = own + down * size.x - reach; other <= own + down * size.x + reach; ++other) {
                if (other != own && fabs(fine[other] - coarse[other]) >= strength)
                    return;
            }
        }
    }
    uint slot;
    if (!claimSlot(counts, list, &slot))
        return;
    points[slot].x = x;
    points[slot].y = y;
    for (int i = 0; i < PatchLength; ++i) {
        const int other = own + (2 * (i / PatchSide) - PatchRadius) * size.x + 2 * (i % PatchSide) - PatchRadius;
        points[slot].patch[i] = fine[other] - coarse[other];
    }
}
