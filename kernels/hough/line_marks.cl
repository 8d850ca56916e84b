// Marks the points that lines are made of. A thin stroke gives its ridge, and the two edges of a wider one are merged
// into its centre line, so that a stroke is one line.
//
// A work-item takes LANES by ROWS pixels, and then one edge of its group's tile.

#include "kernels/hough/line_point.cl"
#include "kernels/hough/line_ridge.cl"
#include "kernels/hough/line_tile.cl"

__attribute__((always_inline)) static inline void markRun(Image image, int2 first, float minGradient,
                                                          global uint* edges, global uint* points)
{
    const int width = image.width;

    Derivatives around;
    EdgePoints ridges, edgePoints;
    computeDerivatives(image, first, &around);
    findRidges(around, minGradient, &ridges);
    findEdgePoints(around, minGradient, &edgePoints);
    for (int lane = 0; lane < LANES && first.x + lane < width; ++lane) {
        const bool isRidge = INT_LANE(ridges.isThere, lane) &&
                             standsOut(image, INT_LANE(around.channel, lane), first + (int2)(lane, 0),
                                       FLOAT2_LANE(ridges.direction, lane), LANE(ridges.gradient, lane),
                                       LANE(around.xx, lane) + LANE(around.yy, lane) < 0);
        uint point = 0;
        if (isRidge || INT_LANE(edgePoints.isThere, lane))
            point = packPoint(
                isRidge ? LANE(ridges.gradient, lane) : LANE(edgePoints.gradient, lane),
                normalFrom(isRidge ? FLOAT2_LANE(ridges.direction, lane) : FLOAT2_LANE(edgePoints.direction, lane)),
                isRidge ? FLOAT2_LANE(ridges.offset, lane) : FLOAT2_LANE(edgePoints.offset, lane));
        edges[first.y * width + first.x + lane] = isRidge ? point | RIDGE_BIT : point;
        points[first.y * width + first.x + lane] = isRidge ? point | RIDGE_BIT : 0;
    }
}

KERNEL_2D void markLineEdges(global const float* restrict smoothed, int width, int height,
                             global const GradientStats* restrict gradientStats, global uint* restrict edges,
                             global uint* restrict points)
{
    const Image image = {smoothed, width, height, CHANNELS};
    const float minGradient = max(edgeToNoise * gradientStats->noise, lineToContrast * gradientStats->contrast);
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        const int2 first = (int2)(get_global_id(0) * LANES, get_global_id(1) * ROWS + row);
        if (!contains(image, first.x, first.y))
            return;
        markRun(image, first, minGradient, edges, points);
    }
}

// A pixel's row or column. A step along it needs only one coordinate checked.
typedef struct {
    int first, pitch, length;
    int own; // The pixel's position along it
} ScanLine;

static inline ScanLine scanLineThrough(int2 pixel, int2 across, int width, int height)
{
    return across.x ? (ScanLine){pixel.y * width, 1, width, pixel.x} : (ScanLine){pixel.x, width, height, pixel.y};
}

static inline uint edgeAt(global const uint* edges, ScanLine scanLine, int position)
{
    return edges[scanLine.first + position * scanLine.pitch];
}

static inline bool isBesideRidge(global const uint* edges, ScanLine scanLine)
{
    const uint edge = edgeAt(edges, scanLine, scanLine.own);
    bool found = false;
#pragma unroll
    for (int step = -RidgeEdgeDistance; step <= RidgeEdgeDistance; ++step) {
        const uint other = edgeAt(edges, scanLine, clamp(scanLine.own + step, 0, scanLine.length - 1));
        found |= other & RIDGE_BIT &&
                 isWithin(angleBetween(normalOf(edge), normalOf(other), FullTurn / 2), maxStrokeEdgeAngle);
    }
    return found;
}

static inline bool areStrokeEdges(uint a, uint b)
{
    return b != 0 && !(b & RIDGE_BIT) &&
           isWithin(angleBetween(normalOf(a), normalOf(b) + FullTurn / 2, FullTurn), maxStrokeEdgeAngle) &&
           gradientOf(a) <= maxStrokeEdgeRatio * gradientOf(b) && gradientOf(b) <= maxStrokeEdgeRatio * gradientOf(a);
}

// Nearest first.
static inline int edgeSearchStep(int i)
{
    return i % 2 ? -(i / 2 + 1) : i / 2 + 1;
}

static inline void emitPoint(global const uint* edges, int width, int height, int2 pixel, int2 across,
                             global const float2* directions, global uint* points)
{
    const ScanLine scanLine = scanLineThrough(pixel, across, width, height);
    const uint edge = edgeAt(edges, scanLine, scanLine.own);
    int normal = normalOf(edge);
    float2 offset = offsetOf(edge);
    uint near[2 * StrokeSearchSteps];
#pragma unroll
    for (int i = 0; i < 2 * StrokeSearchSteps; ++i) {
        const int position = scanLine.own + edgeSearchStep(i);
        near[i] = (uint)position < (uint)scanLine.length ? edgeAt(edges, scanLine, position) : 0;
    }
    uint other = 0;
    int step = 0;
#pragma unroll
    for (int i = 2 * StrokeSearchSteps - 1; i >= 0; --i) {
        if (areStrokeEdges(edge, near[i])) {
            other = near[i];
            step = edgeSearchStep(i);
        }
    }
    const float2 apart = convert_float2(step * across) + offsetOf(other) - offset;
    if (other != 0 && fabs(dot(apart, directions[normal])) <= maxStrokeWidth) {
        offset += 0.5F * apart;
        normal += angleBetween(normalOf(other), normal, FullTurn / 2) / 2;
    }
    offset += offsetTieBreak;

    // Both edges of a stroke write here. Keeping the larger word makes the result deterministic.
    const int2 shift = nearestInt2(offset);
    const int2 home = clamp(pixel + shift, (int2)0, (int2)(width - 1, height - 1));
    atomic_max(points + home.y * width + home.x, packPoint(gradientOf(edge), normal, offset - convert_float2(shift)));
}

KERNEL_1D void mergeStrokeEdges(global const uint* restrict edges, int width, int height,
                                global const float2* restrict directions, global uint* points)
{
    local TileList list;
    const Box area = (Box)(0, 0, width, height);
    listTile(edges, area, area, cornerOfTile(), RIDGE_BIT, &list);
    FOR_LOCAL (i, (int)list.count) {
        const int2 pixel = cornerOfTile() + positionInTile(list.indices[i]);
        const int fromRow = abs(angleBetween(normalOf(edges[pixel.y * width + pixel.x]), 0, FullTurn / 2));
        int2 across = isWithin(fromRow, 45) ? (int2)(1, 0) : (int2)(0, 1);
        if (isBesideRidge(edges, scanLineThrough(pixel, across, width, height)))
            continue;
        const int searches = isWithin(max(fromRow, FullTurn / 4 - fromRow), strokeSearchAngle) ? 2 : 1;
#pragma unroll 1
        for (int search = 0; search < searches; ++search, across = across.yx)
            emitPoint(edges, width, height, pixel, across, directions, points);
    }
}

// Mirrors engine/ops/hough/line_points.h.
typedef struct {
    float x, y;
    int closes; // Its region, if this is the last vertex: 1 for one to include, and -1 for one to leave out
} RegionVertex;

// Removes the points outside the regions of interest. Each region is a polygon that ends with its first vertex.
KERNEL_2D void maskPoints(global uint* restrict points, Box area, global const RegionVertex* restrict vertices,
                          int vertexCount, int includesAll)
{
    const int2 pixel = workItemPixel(area);
    if (!inBox(area, pixel) || points[indexIn(area, pixel)] == 0)
        return;
    bool isIncluded = includesAll;
    bool isExcluded = false;
    bool isInside = false;
    for (int i = 1; i < vertexCount; ++i) {
        const RegionVertex from = vertices[i - 1];
        const RegionVertex to = vertices[i];
        if (!from.closes && (from.y > pixel.y) != (to.y > pixel.y))
            isInside ^= pixel.x < from.x + (to.x - from.x) * (pixel.y - from.y) / (to.y - from.y);
        isIncluded |= isInside && to.closes > 0;
        isExcluded |= isInside && to.closes < 0;
        isInside &= !to.closes;
    }
    if (isExcluded || !isIncluded)
        points[indexIn(area, pixel)] = 0;
}

// Ridges are brighter than edges.
KERNEL_2D void showPoints(global const uint* restrict points, Box area, global uchar* restrict shown)
{
    if (!inBox(area, workItemPixel(area)))
        return;
    const uint point = points[indexIn(area, workItemPixel(area))];
    shown[indexIn(area, workItemPixel(area))] = point & RIDGE_BIT ? 255 : point != 0 ? 160 : 0;
}
