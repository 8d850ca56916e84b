// Finds line candidates by the Hough transform (Duda and Hart, 1972), each point voting only near its own normal
// (O'Gorman and Clowes, 1976).
//
// A work-item takes one point of its group's tile, or one accumulator cell. Rho is measured from the image centre.

#include "kernels/common/list.cl"
#include "kernels/hough/line_point.cl"
#include "kernels/hough/line_tile.cl"

// Whether a similar point lies `distance` pixels along this one's tangent.
static inline bool hasPartner(global const uint* points, Box area, int2 pixel, uint point, float2 normal, int distance)
{
    const int2 across = fabs(normal.x) >= fabs(normal.y) ? (int2)(1, 0) : (int2)(0, 1);
    const int2 ahead = nearestInt2(offsetOf(point) + (float)distance * (float2)(-normal.y, normal.x));
    bool found = false;
#pragma unroll
    for (int i = -1; i <= 1; ++i) {
        const int2 step = ahead + i * across;
        const uint other = inBox(area, pixel + step) ? points[indexIn(area, pixel + step)] : 0;
        found |= (other != 0) &
                 isWithin(angleBetween(normalOf(other), normalOf(point), FullTurn / 2), maxPartnerAngle) &
                 (fabs(dot(convert_float2(step) + offsetOf(other) - offsetOf(point), normal)) <= partnerBand);
    }
    return found;
}

static inline void vote(int2 pixel, uint point, int2 imageSize, global const float2* normals, global uint* votes,
                        int rhoCells)
{
    const float2 position = convert_float2(pixel - imageSize / 2) + offsetOf(point);
    const int nearest = (normalOf(point) * 2 * AngleCells + FullTurn / 2) / FullTurn;
#pragma unroll
    for (int spread = -VoteSpread; spread <= VoteSpread; ++spread) {
        const int angle = (nearest + spread + AngleCells) % AngleCells;
        atomic_inc(votes + angle * rhoCells + rhoCells / 2 + nearestInt(dot(position, normals[angle])));
    }
}

enum { TileBlocksAcross = TILE_X / BlockWidth, TileBlocks = TileBlocksAcross * (TILE_Y / BlockHeight) };

typedef struct {
    uint masks[TileBlocks], firsts[TileBlocks];
    uint nextFirst;
} TileIndex;

static inline int blockInTile(int2 position)
{
    return (uint)position.y / BlockHeight * TileBlocksAcross + (uint)position.x / BlockWidth;
}

// Reserves list slots for the tile's points, and divides them among the blocks.
static inline void indexTile(local const TileList* points, global uint* counts, List list, local TileIndex* index)
{
    FOR_LOCAL (block, TileBlocks)
        index->masks[block] = 0;
    syncGroup();
    if (isGroupLeader())
        index->nextFirst = points->count > 0 ? atomic_add(counts + list.x, points->count) : 0;
    FOR_LOCAL (i, (int)points->count) {
        const int2 position = positionInTile(points->indices[i]);
        atomicAddLocal(index->masks + blockInTile(position), bitOf(position.x, position.y));
    }
    syncGroup();
    FOR_LOCAL (block, TileBlocks)
        index->firsts[block] = atomicAddLocal(&index->nextFirst, popcount(index->masks[block]));
    syncGroup();
}

// Lists the core's points by blocks. Those with a partner vote, unless there are no `rhoCells`.
KERNEL_1D void listPoints(global const uint* restrict map, Box area, Box core, int2 imageSize,
                          global const float2* restrict directions, global const float2* restrict normals,
                          global uint* votes, int rhoCells, global PointBlock* restrict blocks, global uint* counts,
                          global uint* restrict listed, List list)
{
    local TileList points;
    local TileIndex index;
    const int2 corner = core.xy + cornerOfTile();
    listTile(map, area, core, corner, 0, &points);
    indexTile(&points, counts, list, &index);
    FOR_LOCAL (i, TileBlocks) {
        const int2 pixel = corner + (int2)(i % TileBlocksAcross * BlockWidth, i / TileBlocksAcross * BlockHeight);
        const PointBlock block = {index.masks[i], index.firsts[i]};
        if (inBox(core, pixel))
            blocks[pixel.y / BlockHeight * blocksAcross(imageSize.x) + pixel.x / BlockWidth] =
                block.y + popcount(block.x) <= list.y ? block : (PointBlock)0;
    }
    FOR_LOCAL (i, (int)points.count) {
        const int2 position = positionInTile(points.indices[i]);
        const int2 pixel = corner + position;
        const uint point = map[indexIn(area, pixel)];
        const int block = blockInTile(position);
        const uint slot = index.firsts[block] + popcount(index.masks[block] & (bitOf(position.x, position.y) - 1));
        if (slot < list.y)
            listed[slot] = point;
        if (rhoCells == 0)
            continue;
        const float2 normal = directions[normalOf(point)];
        if (hasPartner(map, area, pixel, point, normal, PartnerDistance) ||
            hasPartner(map, area, pixel, point, normal, -PartnerDistance))
            vote(pixel, point, imageSize, normals, votes, rhoCells);
    }
}

// A line's votes spread over neighbouring rho cells, so those are summed.
static inline float gatheredVotes(global const uint* votes, int rhoCells, int angle, int rho)
{
    if (angle < 0 || angle >= AngleCells)
        return 0;
    global const uint* cell = votes + angle * rhoCells + rho;
    return cell[0] + 0.5F * (cell[-1] + cell[1]);
}

static inline float chanceVotes(global const uint* votes, int rhoCells, int angle, int rho)
{
    float sum = 0;
    for (int i = 0; i < 2 * ChanceProbes; ++i) {
        const int probe = rho + (i % 2 ? 1 : -1) * (FirstChanceProbe + i / 2 * ChanceProbeSpacing);
        sum += probe > 0 && probe < rhoCells - 1 ? gatheredVotes(votes, rhoCells, angle, probe) : 0;
    }
    return sum / (2 * ChanceProbes);
}

// A line at the wrap from 180° to 0° may peak on both sides. The two fits converge, and the weaker loses its points.
KERNEL_2D void findLinePeaks(global const uint* restrict votes, int rhoCells, float minLength, global uint* counts,
                             global int2* peaks, List peakList)
{
    const int rho = get_global_id(0);
    const int angle = get_global_id(1);
    if (rho < 2 || rho >= rhoCells - 2)
        return;
    const float own = gatheredVotes(votes, rhoCells, angle, rho);
    if (own < min(votesToLength * minLength, maxNeededVotes))
        return;
    for (int i = 0; i < 9; ++i) {
        const float other = gatheredVotes(votes, rhoCells, angle + i / 3 - 1, rho + i % 3 - 1);
        if (other > own || (other == own && i < 4))
            return;
    }
    uint slot;
    if (own >= min(votesToLength * minLength, maxNeededVotes + chanceVotes(votes, rhoCells, angle, rho)) &&
        claimSlot(counts, peakList, &slot))
        peaks[slot] = (int2)(rho - rhoCells / 2, angle);
}

// For display: each pixel shows the votes of the best line through it.
KERNEL_2D void showVotes(global const uint* restrict votes, int rhoCells, global const float2* restrict normals,
                         int2 imageSize, Box area, global float* restrict shown)
{
    if (!inBox(area, workItemPixel(area)))
        return;
    const float2 position = convert_float2(workItemPixel(area) - imageSize / 2);
    float largest = 0;
    for (int angle = 0; angle < AngleCells; ++angle)
        largest = max(largest,
                      gatheredVotes(votes, rhoCells, angle, rhoCells / 2 + nearestInt(dot(position, normals[angle]))));
    shown[indexIn(area, workItemPixel(area))] = 255 * min(largest / max(imageSize.x, imageSize.y), 1.0F);
}
