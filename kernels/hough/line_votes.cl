// Guesses lines by the Hough transform (Duda and Hart, 1972), each point voting only near its own normal (O'Gorman and
// Clowes, 1976). A thin stroke votes by its crest, and the two flanks of a wider one are merged into its middle, so
// that a stroke is one line.
//
// A work-item takes one pixel, or one cell of the accumulator. Rho is measured from the picture's centre.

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
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!contains(picture, x, y))
        return;
    EdgePoint edge;
    const float leastSlope = max(edgeToNoise * slopes->noise, lineToContrast * slopes->contrast);
    const bool isCrest = findCrest(picture, (int2)(x, y), leastSlope, &edge);
    const bool found = isCrest || findEdgePoint(picture, x, y, leastSlope, &edge);
    const uint point = found ? packPoint(edge.slope, normalFrom(edge.direction), edge.offset) : 0;
    edges[y * width + x] = isCrest ? point | crestBit : point;
    points[y * width + x] = isCrest ? point | crestBit : 0;
}

static inline bool flanksCrest(global const uint* edges, int width, int height, int2 pixel, int2 across)
{
    const uint edge = edges[pixel.y * width + pixel.x];
    for (int step = -CrestReach; step <= CrestReach; ++step) {
        const int2 place = clamp(pixel + step * across, (int2)0, (int2)(width - 1, height - 1));
        const uint other = edges[place.y * width + place.x];
        if (other & crestBit && isWithin(angleBetween(normalOf(edge), normalOf(other), Turn / 2), flankSkew))
            return true;
    }
    return false;
}

static inline bool areFlanks(uint a, uint b)
{
    return b != 0 && !(b & crestBit) && isWithin(angleBetween(normalOf(a), normalOf(b) + Turn / 2, Turn), flankSkew) &&
           slopeOf(a) <= flankRatio * slopeOf(b) && slopeOf(b) <= flankRatio * slopeOf(a);
}

static inline void placePoint(global const uint* edges, int width, int height, int2 pixel, int2 across,
                              global uint* points)
{
    const uint edge = edges[pixel.y * width + pixel.x];
    int normal = normalOf(edge);
    float2 offset = offsetOf(edge);
    for (int i = 2; i < 2 * FlankSearch + 2; ++i) {
        const int2 step = across * (i % 2 ? -(i / 2) : i / 2); // Nearest first
        const int2 place = pixel + step;
        if (place.x < 0 || place.y < 0 || place.x >= width || place.y >= height)
            continue;
        const uint other = edges[place.y * width + place.x];
        if (!areFlanks(edge, other))
            continue;
        const float2 apart = convert_float2(step) + offsetOf(other) - offset;
        const float halfTurns = normal * (2.0F / Turn);
        if (fabs(apart.x * cospi(halfTurns) + apart.y * sinpi(halfTurns)) <= widestStroke) {
            offset += 0.5F * apart;
            normal += angleBetween(normalOf(other), normal, Turn / 2) / 2;
        }
        break;
    }

    // Both flanks land here. Keeping the larger word makes the winner the same in every run.
    const float2 shift = rint(offset);
    const int2 home = clamp(pixel + convert_int2(shift), (int2)0, (int2)(width - 1, height - 1));
    atomic_max(points + home.y * width + home.x, packPoint(slopeOf(edge), normal, offset - shift));
}

PLANE_KERNEL void mergeFlanks(global const uint* restrict edges, int width, int height, global uint* points)
{
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    const uint edge = pixel.x < width && pixel.y < height ? edges[pixel.y * width + pixel.x] : 0;
    if (edge == 0 || edge & crestBit)
        return;
    const int fromRow = abs(angleBetween(normalOf(edge), 0, Turn / 2));
    const int2 across = isWithin(fromRow, 45) ? (int2)(1, 0) : (int2)(0, 1);
    if (flanksCrest(edges, width, height, pixel, across))
        return;
    placePoint(edges, width, height, pixel, across, points);
    if (isWithin(max(fromRow, Turn / 4 - fromRow), flankSearchSkew))
        placePoint(edges, width, height, pixel, across.yx, points);
}

// A work-item takes one block of the core.
PLANE_KERNEL void listPoints(global const uint* restrict points, Box area, Box core, int width, global Block* blocks,
                             global uint* counts, global uint* restrict listed, List list)
{
    const int2 corner = core.xy + (int2)(get_global_id(0) * BlockWidth, get_global_id(1) * BlockHeight);
    if (!inBox(core, corner))
        return;
    Block block = 0;
    for (int bit = 0; bit < BlockWidth * BlockHeight; ++bit) {
        const int2 pixel = corner + (int2)(bit % BlockWidth, bit / BlockWidth);
        block.x |= (uint)(inBox(core, pixel) && points[indexIn(area, pixel)] != 0) << bit;
    }
    if (block.x != 0)
        block.y = atomic_add(counts + list.x, popcount(block.x));
    if (block.y + popcount(block.x) > list.y)
        block = 0;
    blocks[corner.y / BlockHeight * blocksAcross(width) + corner.x / BlockWidth] = block;
    for (; block.x != 0; block.x &= block.x - 1) {
        const int bit = popcount(~block.x & (block.x - 1));
        listed[block.y++] = points[indexIn(area, corner + (int2)(bit % BlockWidth, bit / BlockWidth))];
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
    for (int spread = -VoteSpread; spread <= VoteSpread; ++spread) {
        const int angle = (nearest + spread + AngleCells) % AngleCells;
        atomic_inc(votes + angle * rhoCells + rhoCells / 2 + (int)rint(dot(place, normals[angle])));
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
        most = max(most, gatheredVotes(votes, rhoCells, angle, rhoCells / 2 + (int)rint(dot(place, normals[angle]))));
    shown[indexIn(area, ownPixel(area))] = 255 * min(most / max(picture.x, picture.y), 1.0F);
}
