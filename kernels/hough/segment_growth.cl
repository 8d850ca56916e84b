// Grows segments from seeds, as region-growing detectors such as LSD do, but from all seeds at once. The work follows
// the length of the edges, not the size of the image.
//
// A group takes one seed. Its work-items look at the next steps beyond both ends, and the line is then refitted.

#include "kernels/hough/line_walk.cl"
#include "kernels/hough/segment_constants.h"

// Mirrors engine/ops/hough/segment_search.h.
typedef struct {
    LineCandidate line;
    int along, across;
} SegmentSeed;

typedef struct {
    LineCandidate line;
    int first, last;
    uint rank;
} GrownSegment;

// Fits the line to the points around that step, if enough of them support it.
static inline bool fitAround(Walk walk, int along, LineCandidate* fitted)
{
    float8 moments = 0;
    UNROLL_ON_GPU
    for (int step = along - SeedRadius; step <= along + SeedRadius; ++step) {
        float residual;
        if (supportAt(walk, step, segmentBand, &residual) >= 0)
            moments += momentsOf(step - walk.candidate.pivot, residual);
    }
    *fitted = refit(walk.candidate, moments);
    return moments.s0 >= SeedSupport;
}

// A work-item takes one block of points.
KERNEL_1D void findSeeds(global const PointBlock* restrict blocks, global const uint* restrict points, int2 imageSize,
                         global const float2* restrict directions, global uint* counts, global SegmentSeed* seeds,
                         List seedList)
{
    const int across = blocksAcross(imageSize.x);
    FOR_EACH_ITEM (block, across * ((imageSize.y + BlockHeight - 1) / BlockHeight)) {
        const int2 corner = (int2)(block % across * BlockWidth, block / across * BlockHeight);
        // The block's first column, and its first row if that is a multiple of SeedSpacing.
        uint bits = blocks[block].x & (corner.y % SeedSpacing ? 0x01010101 : 0x010101FF);
        for (; bits != 0; bits &= bits - 1) {
            const int bit = 31 - clz(bits & -bits);
            const int2 pixel = corner + (int2)(bit % BlockWidth, bit / BlockWidth);
            const uint point = points[pointIndexAt(blocks, across, pixel.x, pixel.y)];
            const bool steep = isWithin(angleBetween(normalOf(point), 0, FullTurn / 2), 45);
            const int2 at = steep ? pixel.yx : pixel;
            if (at.x % SeedSpacing != 0)
                continue;
            const float2 offset = steep ? offsetOf(point).yx : offsetOf(point);
            const float2 normal = steep ? directions[normalOf(point)].yx : directions[normalOf(point)];
            SegmentSeed seed = {{at.x + offset.x, at.y + offset.y, -normal.x / normal.y, steep}, at.x, at.y};

            // Tries the seed, and then the two before it.
            LineCandidate line = seed.line;
            int found = 0;
#pragma unroll 1
            for (; found < (at.x % SeedRenewal ? 3 : 1); ++found) {
                if (!fitAround(startWalk(blocks, points, imageSize, line), at.x - found * SeedSpacing, &line))
                    break;
                if (found == 0)
                    seed.line = line;
            }
            uint slot;
            if (found > 0 && found < 3 && claimSlot(counts, seedList, &slot))
                seeds[slot] = seed;
        }
    }
}

enum StepKind { Empty, Occluded, Supported, Outside };

// What lies at one step along the line.
typedef struct {
    int kind;
    float offset; // Of its point from the seed's line
} Sighting;

// The state of one end of a growing segment.
typedef struct {
    float8 moments; // About the seed's line
    int reached, end;
    int points;
    int streak, gap;
    int piece, gapBeforePiece; // The points past a gap that are still too few to be joined
    int isGrowing;
} Front;

static inline Sighting sightingAt(Walk walk, LineCandidate seed, int along)
{
    int indices[3];
    float residual;
    const float beside = findNearPoints(walk, along, indices);
    if (bestOfNear(walk, indices, beside, segmentBand, &residual) >= 0)
        return (Sighting){Supported, acrossAt(walk.candidate, along) - acrossAt(seed, along) + residual};
    const bool isEmpty = (indices[0] & indices[1] & indices[2]) < 0;
    return (Sighting){along < 0 || along >= walk.steps ? Outside : isEmpty ? Empty : Occluded, 0};
}

// `maxGap` is in steps, and `otherPoints` are those of the other end.
static inline Front advance(Front front, Sighting sighting, int direction, float pivot, float maxGap, float maxReach,
                            int otherPoints)
{
    front.reached += direction;
    if (sighting.kind != Supported) {
        front.streak = 0;
        front.gap += sighting.kind == Empty;
        front.isGrowing = sighting.kind != Outside && front.gap <= maxGap && abs(front.reached - front.end) <= maxReach;
        return front;
    }
    front.moments += momentsOf(front.reached - pivot, sighting.offset);
    if (++front.streak < MinStreakLength)
        return front;
    front.gapBeforePiece = front.piece > 0 ? front.gapBeforePiece : front.gap;
    front.gap = 0;
    front.piece += front.streak == MinStreakLength ? MinStreakLength : 1;
    if (min(front.piece, front.points + otherPoints + 1) >= pieceToGap * front.gapBeforePiece) {
        front.points += front.piece;
        front.end = front.reached;
        front.piece = 0;
    }
    return front;
}

// Longer segments rank higher. The seed's position breaks ties between those that could share points.
static inline uint rankOf(float length, SegmentSeed seed)
{
    return min((uint)length, 0xFFFFU) << 16 | seed.line.steep << 15 | (seed.along / SeedSpacing & 0x3FF) << 5 |
           (seed.across & 0x1F);
}

KERNEL_1D void growSegments(global const PointBlock* restrict blocks, global const uint* restrict points,
                            int2 imageSize, float minLength, float maxGap, global uint* counts,
                            global const SegmentSeed* seeds, List seedList, global GrownSegment* grown, List grownList)
{
    local Sighting sightings[2][MaxGrowth];
    local Front fronts[2];
    FOR_EACH_GROUP (index, lengthOf(counts, seedList)) {
        const SegmentSeed seed = seeds[index];
        const Front start = {.reached = seed.along, .end = seed.along, .streak = MinStreakLength, .isGrowing = true};
        Front back = start;
        Front ahead = start;
        Walk walk = startWalk(blocks, points, imageSize, seed.line);
        for (int round = 0; (back.isGrowing || ahead.isGrowing) && fabs(walk.candidate.tilt) <= maxSegmentTilt;
             ++round) {
            const int steps = min(FirstGrowth << min(round / 2, 8), (int)MaxGrowth);
            FOR_LOCAL (i, 2 * steps) {
                const bool isAhead = i >= steps;
                const int step = isAhead ? i - steps : i;
                if (isAhead ? ahead.isGrowing : back.isGrowing)
                    sightings[isAhead][step] =
                        sightingAt(walk, seed.line, isAhead ? ahead.reached + 1 + step : back.reached - 1 - step);
            }
            syncGroup();
            FOR_LOCAL (isAhead, 2) {
                Front front = isAhead ? ahead : back;
                for (int step = 0; step < steps && front.isGrowing; ++step)
                    front = advance(front, sightings[isAhead][step], 2 * isAhead - 1, seed.line.pivot,
                                    maxGap / walk.stepLength, (2 * maxGap + maxOcclusion) / walk.stepLength,
                                    isAhead ? back.points : ahead.points);
                fronts[isAhead] = front;
            }
            syncGroup();
            back = fronts[0];
            ahead = fronts[1];
            if (back.moments.s0 + ahead.moments.s0 >= MinFitPoints)
                walk = startWalk(blocks, points, imageSize, refit(seed.line, back.moments + ahead.moments));
        }
        uint slot;
        if (isGroupLeader() && fabs(walk.candidate.tilt) <= maxSegmentTilt &&
            (ahead.end - back.end) * walk.stepLength >= minLength && claimSlot(counts, grownList, &slot))
            grown[slot] = (GrownSegment){walk.candidate, back.end, ahead.end,
                                         rankOf((back.points + ahead.points + 1) * walk.stepLength, seed)};
    }
}
