// Settles which grown segment each point belongs to, and cuts each segment to its own points. That removes the
// duplicates that several seeds make of one edge. A group takes one segment, and a work-item one step along it.

#include "kernels/hough/segment_growth.cl"

typedef struct {
    float x1, y1, x2, y2, score;
} Segment;

// The highest rank wins. `owners` starts as zero.
KERNEL_1D void claimSegmentPoints(global const PointBlock* restrict blocks, global const uint* restrict points,
                                  int2 imageSize, global const uint* counts, global const GrownSegment* grown,
                                  List grownList, global uint* owners)
{
    FOR_EACH_GROUP (index, lengthOf(counts, grownList)) {
        const GrownSegment segment = grown[index];
        const Walk walk = startWalk(blocks, points, imageSize, segment.line);
        FOR_LOCAL (step, segment.last - segment.first + 1) {
            int indices[3];
            findNearPoints(walk, segment.first + step, indices);
#pragma unroll
            for (int i = 0; i < 3; ++i) {
                if (indices[i] >= 0 && isParallelTo(walk, points[indices[i]]))
                    atomic_max(owners + indices[i], segment.rank);
            }
        }
    }
}

// The distance from the line to the nearest point of any direction at this step.
static inline float clearanceAt(Walk walk, int along)
{
    const float expected = acrossAt(walk.candidate, along);
    const int nearest = convert_int_sat(expected + 0.5F);
    float clearance = INFINITY;
    for (int across = max(nearest - JunctionRadius, 0); across <= min(nearest + JunctionRadius, walk.breadth - 1);
         ++across) {
        const int index = pointAt(walk, along, across);
        if (index >= 0)
            clearance =
                fmin(clearance, fabs(residualOf(walk, walk.points[index], across - expected)) / walk.stepLength);
    }
    return clearance;
}

// Extends a thin stroke from `known`, its last certain step.
static inline float estimateEnd(Walk walk, int known, int direction)
{
    float residual;
    if (!(walk.points[supportAt(walk, known, segmentBand, &residual)] & RIDGE_BIT))
        return known;
    int hidden = 0;
    for (int run = 1; run * walk.stepLength < maxEndExtension && run - hidden <= JunctionSteps; ++run) {
        const int along = known + direction * run;
        if (along < 0 || along >= walk.steps)
            break;
        const float clearance = clearanceAt(walk, along);
        if (clearance <= mergingDistance)
            hidden = run;
        else if (isinf(clearance))
            break;
    }
    return known + direction * max(0.5F * hidden, hidden - maxEndUncertainty);
}

static inline bool endsOwnStreak(Walk walk, int along, global const uint* owners, uint rank)
{
    bool isOwn = true;
#pragma unroll 1
    for (int step = along; isOwn && step > along - MinStreakLength; --step) {
        float residual;
        const int point = supportAt(walk, step, segmentBand, &residual);
        isOwn = point >= 0 && owners[point] == rank;
    }
    return isOwn;
}

KERNEL_1D void trimSegments(global const PointBlock* restrict blocks, global const uint* restrict points,
                            int2 imageSize, global const uint* owners, float minLength, float minScore,
                            global uint* counts, global const GrownSegment* grown, List grownList,
                            global Segment* segments, List segmentList, global SortKey* keys)
{
    local int ownRange[2];
    local ReduceScratch scratch;
    FOR_EACH_GROUP (index, lengthOf(counts, grownList)) {
        const GrownSegment segment = grown[index];
        const Walk walk = startWalk(blocks, points, imageSize, segment.line);
        if (isGroupLeader()) {
            ownRange[0] = segment.last;
            ownRange[1] = segment.first;
        }
        syncGroup();
        FOR_LOCAL (step, segment.last - segment.first + 2 - MinStreakLength) {
            if (endsOwnStreak(walk, segment.first + step + MinStreakLength - 1, owners, segment.rank)) {
                atomic_min(ownRange, segment.first + step);
                atomic_max(ownRange + 1, segment.first + step + MinStreakLength - 1);
            }
        }
        syncGroup();
        const int first = ownRange[0];
        const int last = ownRange[1];

        // The moments of its own points, their squared residuals and gradients, and the count of all points.
        float8 sums = 0;
        FOR_LOCAL (step, last - first + 1) {
            float residual;
            const int point = supportAt(walk, first + step, segmentBand, &residual);
            sums.s7 += point >= 0;
            if (point >= 0 && owners[point] == segment.rank)
                sums += momentsOf(first + step - segment.line.pivot, residual) +
                        (float8)(0, 0, 0, 0, 0, residual * residual, gradientOf(points[point]), 0);
        }
        sums = groupReduceSum(sums, &scratch);

        const float score = sums.s7 / (last - first + 1);
        uint slot;
        if (isGroupLeader() && (last - first) * walk.stepLength >= minLength && sums.s0 >= minOwnFraction * sums.s7 &&
            score >= minScore && claimSlot(counts, segmentList, &slot)) {
            const LineCandidate line = refit(segment.line, sums);
            const float2 start = positionAt(line, estimateEnd(walk, first, -1));
            const float2 stop = positionAt(line, estimateEnd(walk, last, 1));
            segments[slot] = (Segment){start.x, start.y, stop.x, stop.y, score};
            const float root = sqrt(sums.s6 / sums.s0);
            const float strength =
                sums.s0 * walk.stepLength * root * sqrt(root) / (finestResidual + sqrt(sums.s5 / sums.s0));
            keys[slot] = (SortKey){strength, first << 16 | ((int)acrossAt(line, first) & 0xFFFF), segment.rank, slot};
        }
    }
}
