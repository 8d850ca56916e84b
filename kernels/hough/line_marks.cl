// Marks the points that lines are made of. A thin stroke gives its crest, and the two flanks of a wider one are merged
// into its middle, so that a stroke is one line.
//
// A work-item takes LANES by ROWS pixels, and then one edge of its group's tile.

#include "kernels/hough/line_crest.cl"
#include "kernels/hough/line_point.cl"
#include "kernels/hough/line_tile.cl"

__attribute__((always_inline)) static inline void markRun(Picture picture, int2 first, float leastSlope,
                                                          global uint* edges, global uint* points)
{
    const int width = picture.width;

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
        edges[first.y * width + first.x + lane] = isCrest ? point | CREST_BIT : point;
        points[first.y * width + first.x + lane] = isCrest ? point | CREST_BIT : 0;
    }
}

PLANE_KERNEL void markLineEdges(global const float* restrict smoothed, int width, int height,
                                global const SlopeLevels* restrict slopes, global uint* restrict edges,
                                global uint* restrict points)
{
    const Picture picture = {smoothed, width, height, CHANNELS};
    const float leastSlope = max(edgeToNoise * slopes->noise, lineToContrast * slopes->contrast);
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        const int2 first = (int2)(get_global_id(0) * LANES, get_global_id(1) * ROWS + row);
        if (!contains(picture, first.x, first.y))
            return;
        markRun(picture, first, leastSlope, edges, points);
    }
}

// A pixel's row or column. A step along it needs only one coordinate checked.
typedef struct {
    int first, pitch, length;
    int own; // The pixel's place
} Transect;

static inline Transect transectThrough(int2 pixel, int2 across, int width, int height)
{
    return across.x ? (Transect){pixel.y * width, 1, width, pixel.x} : (Transect){pixel.x, width, height, pixel.y};
}

static inline uint edgeAt(global const uint* edges, Transect transect, int place)
{
    return edges[transect.first + place * transect.pitch];
}

static inline bool flanksCrest(global const uint* edges, Transect transect)
{
    const uint edge = edgeAt(edges, transect, transect.own);
    bool found = false;
#pragma unroll
    for (int step = -CrestReach; step <= CrestReach; ++step) {
        const uint other = edgeAt(edges, transect, clamp(transect.own + step, 0, transect.length - 1));
        found |= other & CREST_BIT && isWithin(angleBetween(normalOf(edge), normalOf(other), Turn / 2), flankSkew);
    }
    return found;
}

static inline bool areFlanks(uint a, uint b)
{
    return b != 0 && !(b & CREST_BIT) && isWithin(angleBetween(normalOf(a), normalOf(b) + Turn / 2, Turn), flankSkew) &&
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
    const Transect transect = transectThrough(pixel, across, width, height);
    const uint edge = edgeAt(edges, transect, transect.own);
    int normal = normalOf(edge);
    float2 offset = offsetOf(edge);
    uint near[2 * FlankSearch];
#pragma unroll
    for (int i = 0; i < 2 * FlankSearch; ++i) {
        const int place = transect.own + flankStep(i);
        near[i] = (uint)place < (uint)transect.length ? edgeAt(edges, transect, place) : 0;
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
    offset += offsetTieBreak;

    // Both flanks land here. Keeping the larger word makes the winner the same in every run.
    const int2 shift = nearestWhole(offset);
    const int2 home = clamp(pixel + shift, (int2)0, (int2)(width - 1, height - 1));
    atomic_max(points + home.y * width + home.x, packPoint(slopeOf(edge), normal, offset - convert_float2(shift)));
}

GROUP_KERNEL void mergeFlanks(global const uint* restrict edges, int width, int height,
                              global const float2* restrict directions, global uint* points)
{
    local TileList list;
    const Box area = (Box)(0, 0, width, height);
    listTile(edges, area, area, cornerOfTile(), CREST_BIT, &list);
    FOR_SHARE (i, (int)list.count) {
        const int2 pixel = cornerOfTile() + placeInTile(list.places[i]);
        const int fromRow = abs(angleBetween(normalOf(edges[pixel.y * width + pixel.x]), 0, Turn / 2));
        int2 across = isWithin(fromRow, 45) ? (int2)(1, 0) : (int2)(0, 1);
        if (flanksCrest(edges, transectThrough(pixel, across, width, height)))
            continue;
        const int searches = isWithin(max(fromRow, Turn / 4 - fromRow), flankSearchSkew) ? 2 : 1;
#pragma unroll 1
        for (int search = 0; search < searches; ++search, across = across.yx)
            placePoint(edges, width, height, pixel, across, directions, points);
    }
}

// Crests are brighter than edges.
PLANE_KERNEL void showPoints(global const uint* restrict points, Box area, global uchar* restrict shown)
{
    if (!inBox(area, ownPixel(area)))
        return;
    const uint point = points[indexIn(area, ownPixel(area))];
    shown[indexIn(area, ownPixel(area))] = point & CREST_BIT ? 255 : point != 0 ? 160 : 0;
}
