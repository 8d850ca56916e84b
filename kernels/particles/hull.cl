// The convex hull of an object's pixel corners, and its Feret diameters. A group works on one object.
//
// Andrew's monotone chain goes down the right side and up the left. It is sequential, so the group first discards the
// corners that lie inside a chord between two others, which are nearly all.

#include "kernels/particles/bit_mask.cl"

enum { ChunkLines = 256, NoCorner = -(1 << 28) };

typedef struct {
    int xs[ChunkLines];
    uint isCandidate[ChunkLines / 32];
    int vertexCount;
    uint longest, narrowest, twiceArea;
} HullScratch;

static inline long crossOf(int2 a, int2 b)
{
    return (long)a.x * b.y - (long)a.y * b.x;
}

// `ends` has, for each line between two rows, the x of its rightmost corner and minus that of its leftmost. Both sides
// are thus convex towards larger numbers.
static inline int endAt(global const int2* ends, int line, int side)
{
    return ((global const int*)ends)[2 * line + side];
}

static inline bool mayBeVertex(global const int2* ends, int lines, int line, int side)
{
    const int own = endAt(ends, line, side);
    bool isOutside = own != NoCorner;
#pragma unroll
    for (int reach = 1; reach <= 27; reach *= 3) {
        if (line >= reach && line + reach < lines)
            isOutside &= 2 * own > endAt(ends, line - reach, side) + endAt(ends, line + reach, side);
    }
    return isOutside;
}

// Adds a corner to the chain that starts at `first`. Returns the new number of vertices.
static inline int extendChain(global int2* hull, int first, int count, int2 corner)
{
    while (count > first + 1 && crossOf(hull[count - 1] - hull[count - 2], corner - hull[count - 1]) <= 0)
        --count;
    hull[count] = corner;
    return count + 1;
}

// `hull` has room for two vertices a line. Returns their number.
__attribute__((always_inline)) static inline int findHull(global const int2* ends, int lines, global int2* hull,
                                                          local HullScratch* scratch)
{
    int count = 0;
    for (int side = 0, first = 0; side < 2; ++side, first = count) {
        for (int start = 0; start < lines; start += ChunkLines) {
            FOR_LOCAL (word, ChunkLines / 32)
                scratch->isCandidate[word] = 0;
            syncGroup();
            const int length = min(lines - start, ChunkLines);
            FOR_LOCAL (i, length) {
                const int line = side ? lines - 1 - start - i : start + i;
                scratch->xs[i] = endAt(ends, line, side);
                if (mayBeVertex(ends, lines, line, side))
                    atomicAddLocal(scratch->isCandidate + i / 32, 1U << i % 32);
            }
            syncGroup();
            for (int word = 0; isGroupLeader() && 32 * word < length; ++word) {
                for (uint rest = scratch->isCandidate[word]; rest != 0; rest &= rest - 1) {
                    const int i = 32 * word + lowestBitOf(rest);
                    count = extendChain(hull, first, count,
                                        side ? (int2)(-scratch->xs[i], lines - 1 - start - i)
                                             : (int2)(scratch->xs[i], start + i));
                }
            }
            syncGroup();
        }
    }
    if (isGroupLeader()) {
        scratch->vertexCount = count;
        scratch->longest = scratch->twiceArea = 0;
        scratch->narrowest = ~0U;
    }
    syncGroup();
    syncGroupGlobal();
    return scratch->vertexCount;
}

// The max and the min Feret diameter, and the hull's area. A work-item takes one edge, and tries every vertex.
__attribute__((always_inline)) static inline float3 measureHull(global const int2* hull, int count, Spacing spacing,
                                                                local HullScratch* scratch)
{
    const float2 sides = (float2)(spacing.x, spacing.y);
    FOR_LOCAL (i, count) {
        const int2 from = hull[i];
        const int2 edge = hull[i + 1 < count ? i + 1 : 0] - from;
        float longest = 0;
        long deepest = 0;
#pragma unroll 4
        for (int other = 0; other < count; ++other) {
            const int2 offset = hull[other] - from;
            const float2 between = sides * convert_float2(offset);
            longest = max(longest, between.x * between.x + between.y * between.y);
            deepest = max(deepest, crossOf(edge, offset));
        }
        const float2 along = sides * convert_float2(edge);
        atomic_max(&scratch->longest, as_uint(longest));
        atomic_min(&scratch->narrowest, as_uint(deepest / sqrt(along.x * along.x + along.y * along.y)));
        atomicAddLocal(&scratch->twiceArea, crossOf(from, edge));
    }
    syncGroup();
    return (float3)(sqrt(as_float(scratch->longest)), as_float(scratch->narrowest), 0.5F * scratch->twiceArea);
}
