// Walks along a line through the map of points.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/hough/line_constants.h"
#include "kernels/hough/line_point.cl"

// The line across = at + tilt × (along − pivot). It runs along y if it is steep, and else along x.
typedef struct {
    float pivot, at, tilt;
    int steep;
} LineCandidate;

// A line candidate, with the map of points to walk it through.
typedef struct {
    global const PointBlock* blocks;
    global const uint* points;
    int blocksAcross;
    LineCandidate candidate;
    int steps, breadth;
    int normal;
    float stepLength;
} Walk;

static inline Walk startWalk(global const PointBlock* blocks, global const uint* points, int2 imageSize,
                             LineCandidate candidate)
{
    const int2 size = candidate.steep ? imageSize.yx : imageSize;
    const int normal = normalFrom(candidate.steep ? (float2)(1, -candidate.tilt) : (float2)(-candidate.tilt, 1));
    return (Walk){blocks,
                  points,
                  blocksAcross(imageSize.x),
                  candidate,
                  size.x,
                  size.y,
                  normal,
                  sqrt(1 + candidate.tilt * candidate.tilt)};
}

// The list index of the point there, or -1.
static inline int pointAt(Walk walk, int along, int across)
{
    return pointIndexAt(walk.blocks, walk.blocksAcross, walk.candidate.steep ? across : along,
                        walk.candidate.steep ? along : across);
}

static inline float acrossAt(LineCandidate candidate, float along)
{
    return candidate.at + candidate.tilt * (along - candidate.pivot);
}

static inline float2 positionAt(LineCandidate candidate, float along)
{
    return candidate.steep ? (float2)(acrossAt(candidate, along), along) : (float2)(along, acrossAt(candidate, along));
}

// A point's offset across the line. `beside` is the offset of its pixel's centre.
static inline float residualOf(Walk walk, uint point, float beside)
{
    const float2 offset = walk.candidate.steep ? offsetOf(point).yx : offsetOf(point);
    return beside + offset.y - walk.candidate.tilt * offset.x;
}

// The list indices of the points in the three pixels across the line at this step; -1 where there is none. Returns the
// middle pixel's offset from the line. It is branch-free, so a GPU can overlap the loads of several steps.
__attribute__((always_inline)) static inline float findNearPoints(Walk walk, int along, int indices[3])
{
    const float expected = acrossAt(walk.candidate, along);
    const bool isInside = (uint)along < walk.steps && expected > -1 && expected < walk.breadth;
    const int nearest = isInside ? (int)(expected + 0.5F) : -2;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        const bool isThere = (uint)(nearest + i - 1) < walk.breadth;
        const int index = pointAt(walk, isThere ? along : 0, isThere ? nearest + i - 1 : 0);
        indices[i] = isThere ? index : -1;
    }
    return nearest - expected;
}

static inline bool isParallelTo(Walk walk, uint point)
{
    return isWithin(angleBetween(normalOf(point), walk.normal, FullTurn / 2), maxSupportAngle);
}

// The one of those points that best supports the line, or -1. `*residual` gets its offset across the line.
__attribute__((always_inline)) static inline int bestOfNear(Walk walk, const int indices[3], float beside, float band,
                                                            float* residual)
{
    int best = -1;
    *residual = band * walk.stepLength;
    // PoCL 6.0's compiler crashes if it unrolls this loop.
    UNROLL_ON_GPU
    for (int i = 0; i < 3; ++i) {
        if (GROUP == 1 && indices[i] < 0)
            continue;
        const uint point = indices[i] < 0 ? 0 : walk.points[indices[i]];
        const float distance = residualOf(walk, point, beside + (i - 1));
        const bool isBetter = (indices[i] >= 0) & isParallelTo(walk, point) & (fabs(distance) < fabs(*residual));
        *residual = isBetter ? distance : *residual;
        best = isBetter ? indices[i] : best;
    }
    return best;
}

static inline int supportAt(Walk walk, int along, float band, float* residual)
{
    int indices[3];
    const float beside = findNearPoints(walk, along, indices);
    return bestOfNear(walk, indices, beside, band, residual);
}

// The terms of a least-squares fit of `residual` against the distance from the pivot.
static inline float8 momentsOf(float fromPivot, float residual)
{
    return (float8)(1, fromPivot, fromPivot * fromPivot, residual, fromPivot * residual, 0, 0, 0);
}

// The pivot moves to the points' centroid, which keeps the next iteration's sums small.
static inline LineCandidate refit(LineCandidate candidate, float8 moments)
{
    if (moments.s0 < 2)
        return candidate;
    const float middle = moments.s1 / moments.s0;
    const float turn = (moments.s4 - middle * moments.s3) / max(moments.s2 - middle * moments.s1, 1.0F);
    return (LineCandidate){candidate.pivot + middle,
                           acrossAt(candidate, candidate.pivot + middle) + moments.s3 / moments.s0,
                           candidate.tilt + turn, candidate.steep};
}

// A walk's time is set by its longest chain of dependent loads, so a large group splits each chunk among work-items.
enum {
    ChunksAtOnce = 128,
    ChunkParts = (GROUP + ChunksAtOnce - 1) / ChunksAtOnce,
    PartSteps = ChunkSteps / ChunkParts
};

// With `owners`, ignores the points of lines stronger than `rank`. A work-item with a whole chunk stops early if it is
// sparse.
__attribute__((always_inline)) static inline float8 partMoments(Walk walk, int part, float band,
                                                                global const uint* owners, uint rank)
{
    enum { Together = GROUP == 1 ? 1 : PartSteps < 8 ? PartSteps : 8 };
    float8 moments = 0;
#pragma unroll 1
    for (int done = 0; done < PartSteps; done += Together) {
        if (moments.s0 + (ChunkSteps - done) < DenseChunk)
            break;
        const int first = part * PartSteps + done;
        int indices[Together][3];
        float beside[Together];
#pragma unroll
        for (int step = 0; step < Together; ++step)
            beside[step] = findNearPoints(walk, first + step, indices[step]);
#pragma unroll
        for (int step = 0; step < Together; ++step) {
            float residual;
            const int point = bestOfNear(walk, indices[step], beside[step], band, &residual);
            const uint owner = owners && point >= 0 ? owners[point] : rank;
            if (point >= 0 && owner >= rank)
                moments += momentsOf(first + step - walk.candidate.pivot, residual);
        }
    }
    return moments;
}

// All work-items iterate equally often, so the loop may contain barriers. Parts past the end have no points.
#define FOR_EACH_PART(part, walk)                                                                                      \
    for (int part = GROUP == 1 ? 0 : get_local_id(0), left = (walk.steps + ChunkSteps - 1) / ChunkSteps * ChunkParts;  \
         left > 0; part += GROUP, left -= GROUP)

// Whether the chunk is dense, given the `count` of points in this work-item's part. The whole group must call it.
static inline bool isDense(float count, local float* counts)
{
    if (ChunkParts == 1)
        return count >= DenseChunk;
    counts[get_local_id(0)] = count;
    syncGroup();
    count = 0;
    for (int i = 0; i < ChunkParts; ++i)
        count += counts[get_local_id(0) / ChunkParts * ChunkParts + i];
    syncGroup();
    return count >= DenseChunk;
}

static inline float8 lineMoments(Walk walk, float band, global const uint* owners, uint rank,
                                 local ReduceScratch* scratch)
{
    float8 moments = 0;
    FOR_EACH_PART (part, walk) {
        const float8 own = partMoments(walk, part, band, owners, rank);
        moments += isDense(own.s0, scratch->parts) ? own : (float8)0;
    }
    return groupReduceSum(moments, scratch);
}
