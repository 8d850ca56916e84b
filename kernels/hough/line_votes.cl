// Guesses lines by the Hough transform (Duda and Hart, 1972), each point voting only near its own normal (O'Gorman and
// Clowes, 1976). A thin stroke votes by its crest, and the two flanks of a wider one are merged into its middle, so
// that a stroke is one line.
//
// A work-item takes LANES pixels, one point, or one cell of the accumulator. Rho is measured from the picture's centre.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/hough/line_crest.cl"
#include "kernels/hough/line_point.cl"
#include "kernels/hough/line_rules.h"

PLANE_KERNEL void markLineEdges(global const float* restrict smoothed, int width, int height, int channels,
                                global const SlopeLevels* slopes, global uint* restrict edges,
                                global uint* restrict points)
{
    const Picture picture = {smoothed, width, height, channels};
    const int2 first = {get_global_id(0) * LANES, get_global_id(1)};
    if (!contains(picture, first.x, first.y))
        return;
    const float leastSlope = max(edgeToNoise * slopes->noise, lineToContrast * slopes->contrast);
    Surroundings around;
    EdgePoints crests, flanks;
    lookAround(picture, first, &around);
    findCrests(around, leastSlope, &crests);
    findEdgePoints(around, leastSlope, &flanks);
    for (int lane = 0; lane < LANES && first.x + lane < width; ++lane) {
        const bool isCrest = WHOLE_LANE(crests.isThere, lane) &&
                             standsOut(picture, WHOLE_LANE(around.channel, lane), first + (int2)(lane, 0),
                                       PAIR_IN_LANE(crests.direction, lane), LANE(crests.slope, lane),
                                       LANE(around.xx, lane) + LANE(around.yy, lane) < 0);
        uint point = 0;
        if (isCrest || WHOLE_LANE(flanks.isThere, lane))
            point = packPoint(
                isCrest ? LANE(crests.slope, lane) : LANE(flanks.slope, lane),
                normalFrom(isCrest ? PAIR_IN_LANE(crests.direction, lane) : PAIR_IN_LANE(flanks.direction, lane)),
                isCrest ? PAIR_IN_LANE(crests.offset, lane) : PAIR_IN_LANE(flanks.offset, lane));
        edges[first.y * width + first.x + lane] = isCrest ? point | crestBit : point;
        points[first.y * width + first.x + lane] = isCrest ? point | crestBit : 0;
    }
}

static inline bool flanksCrest(global const uint* edges, int width, int height, int2 pixel, int2 across)
{
    const uint edge = edges[pixel.y * width + pixel.x];
    bool found = false;
#pragma unroll
    for (int step = -CrestReach; step <= CrestReach; ++step) {
        const int2 place = clamp(pixel + step * across, (int2)0, (int2)(width - 1, height - 1));
        const uint other = edges[place.y * width + place.x];
        found |= other & crestBit && isWithin(angleBetween(normalOf(edge), normalOf(other), Turn / 2), flankSkew);
    }
    return found;
}

static inline bool areFlanks(uint a, uint b)
{
    return b != 0 && !(b & crestBit) && isWithin(angleBetween(normalOf(a), normalOf(b) + Turn / 2, Turn), flankSkew) &&
           slopeOf(a) <= flankRatio * slopeOf(b) && slopeOf(b) <= flankRatio * slopeOf(a);
}

// Nearest first.
static inline int flankStep(int i)
{
    return i % 2 ? -(i / 2 + 1) : i / 2 + 1;
}

static inline void placePoint(global const uint* edges, int width, int height, int2 pixel, int2 across,
                              global const float2* directions, global uint* points)
{
    const uint edge = edges[pixel.y * width + pixel.x];
    int normal = normalOf(edge);
    float2 offset = offsetOf(edge);
    uint near[2 * FlankSearch];
#pragma unroll
    for (int i = 0; i < 2 * FlankSearch; ++i) {
        const int2 place = pixel + flankStep(i) * across;
        near[i] = inBox((Box)(0, 0, width, height), place) ? edges[place.y * width + place.x] : 0;
    }
    uint other = 0;
    int step = 0;
#pragma unroll
    for (int i = 2 * FlankSearch - 1; i >= 0; --i) {
        if (areFlanks(edge, near[i])) {
            other = near[i];
            step = flankStep(i);
        }
    }
    const float2 apart = convert_float2(step * across) + offsetOf(other) - offset;
    if (other != 0 && fabs(dot(apart, directions[normal])) <= widestStroke) {
        offset += 0.5F * apart;
        normal += angleBetween(normalOf(other), normal, Turn / 2) / 2;
    }

    // Both flanks land here. Keeping the larger word makes the winner the same in every run.
    const int2 shift = nearestWhole(offset);
    const int2 home = clamp(pixel + shift, (int2)0, (int2)(width - 1, height - 1));
    atomic_max(points + home.y * width + home.x, packPoint(slopeOf(edge), normal, offset - convert_float2(shift)));
}

// A group lists the edges of its tile first, which keeps every work-item busy with the rest.
GROUP_KERNEL void mergeFlanks(global const uint* restrict edges, int width, int height,
                              global const float2* restrict directions, global uint* points)
{
    local ushort listed[TILE_X * TILE_Y];
    local uint count;
    const int2 corner = {get_group_id(0) * TILE_X, get_group_id(1) * TILE_Y};
    if (leadsGroup())
        count = 0;
    syncGroup();
#pragma unroll 4
    FOR_SHARE (i, TILE_X * TILE_Y) {
        const int2 pixel = corner + (int2)((uint)i % TILE_X, (uint)i / TILE_X);
        const uint edge = pixel.x < width && pixel.y < height ? edges[pixel.y * width + pixel.x] : 0;
        if (edge != 0 && !(edge & crestBit))
            listed[countLocally(&count)] = i;
    }
    syncGroup();

    FOR_SHARE (i, (int)count) {
        const int2 pixel = corner + (int2)(listed[i] % TILE_X, listed[i] / TILE_X);
        const int fromRow = abs(angleBetween(normalOf(edges[pixel.y * width + pixel.x]), 0, Turn / 2));
        int2 across = isWithin(fromRow, 45) ? (int2)(1, 0) : (int2)(0, 1);
        if (flanksCrest(edges, width, height, pixel, across))
            continue;
        const int searches = isWithin(max(fromRow, Turn / 4 - fromRow), flankSearchSkew) ? 2 : 1;
#pragma unroll 1
        for (int search = 0; search < searches; ++search, across = across.yx)
            placePoint(edges, width, height, pixel, across, directions, points);
    }
}

// A work-item takes one block of the core. Its group claims room for all of theirs at once.
GROUP_KERNEL void listPoints(global const uint* restrict points, Box area, Box core, int width, global Block* blocks,
                             global uint* counts, global uint* restrict listed, List list)
{
    local uint count, start;
    if (leadsGroup())
        count = 0;
    syncGroup();
    const int2 corner = core.xy + (int2)(get_global_id(0) * BlockWidth, get_global_id(1) * BlockHeight);
    uint own[BlockWidth * BlockHeight];
    Block block = 0;
#pragma unroll
    for (int bit = 0; bit < BlockWidth * BlockHeight; ++bit) {
        const int2 pixel = corner + (int2)(bit % BlockWidth, bit / BlockWidth);
        own[bit] = pixel.x < core.z && pixel.y < core.w ? points[indexIn(area, pixel)] : 0;
        block.x |= (uint)(own[bit] != 0) << bit;
    }
    block.y = atomic_add(&count, popcount(block.x));
    syncGroup();
    if (leadsGroup())
        start = count > 0 ? atomic_add(counts + list.x, count) : 0;
    syncGroup();
    if (!inBox(core, corner))
        return;
    block.y += start;
    if (block.y + popcount(block.x) > list.y)
        block = 0;
    blocks[corner.y / BlockHeight * blocksAcross(width) + corner.x / BlockWidth] = block;
#pragma unroll
    for (int bit = 0; bit < BlockWidth * BlockHeight; ++bit) {
        if (block.x >> bit & 1)
            listed[block.y++] = own[bit];
    }
}

PLANE_KERNEL void voteForLines(global const uint* restrict points, Box area, Box core, int2 picture,
                               global const float2* restrict normals, global uint* votes, int rhoCells)
{
    const int2 pixel = ownPixel(core);
    const uint point = inBox(core, pixel) ? points[indexIn(area, pixel)] : 0;
    if (point == 0)
        return;
    const float2 place = convert_float2(pixel - picture / 2) + offsetOf(point);
    const int nearest = (normalOf(point) * 2 * AngleCells + Turn / 2) / Turn;
#pragma unroll
    for (int spread = -VoteSpread; spread <= VoteSpread; ++spread) {
        const int angle = (nearest + spread + AngleCells) % AngleCells;
        atomic_inc(votes + angle * rhoCells + rhoCells / 2 + nearestInt(dot(place, normals[angle])));
    }
}

// A line's votes are shared between neighbouring cells of rho, so they are gathered again.
static inline float gatheredVotes(global const uint* votes, int rhoCells, int angle, int rho)
{
    if (angle < 0 || angle >= AngleCells)
        return 0;
    global const uint* cell = votes + angle * rhoCells + rho;
    return cell[0] + 0.5F * (cell[-1] + cell[1]);
}

// A line at the seam of 0° and 180° may peak on both sides. The two fits then meet, and the weaker loses its points.
PLANE_KERNEL void findLinePeaks(global const uint* restrict votes, int rhoCells, float leastLength, global uint* counts,
                                global int2* peaks, List peakList)
{
    const int rho = get_global_id(0);
    const int angle = get_global_id(1);
    if (rho < 2 || rho >= rhoCells - 2)
        return;
    const float own = gatheredVotes(votes, rhoCells, angle, rho);
    if (own < min(votesToLength * leastLength, mostNeededVotes))
        return;
    for (int i = 0; i < 9; ++i) {
        const float other = gatheredVotes(votes, rhoCells, angle + i / 3 - 1, rho + i % 3 - 1);
        if (other > own || (other == own && i < 4))
            return;
    }
    uint slot;
    if (claimSlot(counts, peakList, &slot))
        peaks[slot] = (int2)(rho - rhoCells / 2, angle);
}

// Crests are brighter than edges.
PLANE_KERNEL void showPoints(global const uint* restrict points, Box area, global uchar* restrict shown)
{
    if (!inBox(area, ownPixel(area)))
        return;
    const uint point = points[indexIn(area, ownPixel(area))];
    shown[indexIn(area, ownPixel(area))] = point & crestBit ? 255 : point != 0 ? 160 : 0;
}

// The accumulator, laid back over the picture: each pixel shows the votes of the best line through it.
PLANE_KERNEL void showVotes(global const uint* restrict votes, int rhoCells, global const float2* restrict normals,
                            int2 picture, Box area, global float* restrict shown)
{
    if (!inBox(area, ownPixel(area)))
        return;
    const float2 place = convert_float2(ownPixel(area) - picture / 2);
    float most = 0;
    for (int angle = 0; angle < AngleCells; ++angle)
        most = max(most, gatheredVotes(votes, rhoCells, angle, rhoCells / 2 + nearestInt(dot(place, normals[angle]))));
    shown[indexIn(area, ownPixel(area))] = 255 * min(most / max(picture.x, picture.y), 1.0F);
}
