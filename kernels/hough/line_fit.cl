// Turns Hough peaks into lines, by walking along each through the map of points.
//
// A group takes one line, and a work-item a few steps along it. Lines are fitted by least squares in a narrowing band.
// Then each point is assigned to the strongest line through it, and lines are scored again on their own points alone.
// That removes duplicates, and false lines made of pieces of others.

#include "kernels/hough/line_walk.cl"

typedef struct {
    float rho, theta, score;
} Line;

static inline LineCandidate candidateOfPeak(float rho, float2 normal, int width, int height)
{
    if (fabs(normal.x) > fabs(normal.y))
        return (LineCandidate){height / 2, width / 2 + rho / normal.x, -normal.y / normal.x, true};
    return (LineCandidate){width / 2, height / 2 + rho / normal.y, -normal.x / normal.y, false};
}

KERNEL_1D void fitLineCandidates(global const PointBlock* restrict blocks, global const uint* restrict points,
                                 int2 imageSize, global const float2* normals, float minLength, global uint* counts,
                                 global const int2* peaks, List peakList, global LineCandidate* candidates,
                                 List candidateList, global SortKey* keys)
{
    local ReduceScratch scratch;
    FOR_EACH_GROUP (index, lengthOf(counts, peakList)) {
        const int2 peak = peaks[index];
        LineCandidate candidate = candidateOfPeak(peak.x, normals[peak.y], imageSize.x, imageSize.y);
        float support = INFINITY;
        for (int round = 0; round < FitRounds && support >= min(votesToLength * minLength, maxNeededVotes); ++round) {
            const Walk walk = startWalk(blocks, points, imageSize, candidate);
            const float band = mix(initialBand, finalBand, max(round - 1.0F, 0.0F) / (FitRounds - 2));
            const float8 moments = lineMoments(walk, band, 0, 0, &scratch);
            candidate = refit(candidate, moments);
            support = moments.s0 * walk.stepLength;
        }
        uint slot;
        if (isGroupLeader() && support >= minLength && claimSlot(counts, candidateList, &slot)) {
            candidates[slot] = candidate;
            keys[slot] = (SortKey){support, peak.y, peak.x, slot};
        }
    }
}

// The candidates are sorted strongest first, so the lowest rank wins. `owners` starts as UINT_MAX.
KERNEL_1D void claimPoints(global const PointBlock* restrict blocks, global const uint* restrict points, int2 imageSize,
                           global const uint* counts, global const LineCandidate* candidates, List candidateList,
                           global uint* owners)
{
    local float pointCounts[GROUP];
    FOR_EACH_GROUP (rank, lengthOf(counts, candidateList)) {
        const Walk walk = startWalk(blocks, points, imageSize, candidates[rank]);
        FOR_EACH_PART (part, walk) {
            if (!isDense(partMoments(walk, part, finalBand, 0, 0).s0, pointCounts))
                continue;
            int indices[PartSteps][3];
            UNROLL_ON_GPU
            for (int step = 0; step < PartSteps; ++step)
                findNearPoints(walk, part * PartSteps + step, indices[step]);
            UNROLL_ON_GPU
            for (int i = 0; i < 3 * PartSteps; ++i) {
                if (indices[i / 3][i % 3] >= 0)
                    atomic_min(owners + indices[i / 3][i % 3], rank);
            }
        }
    }
}

static inline Line lineOf(LineCandidate candidate, float score)
{
    float2 normal = normalize(candidate.steep ? (float2)(1, -candidate.tilt) : (float2)(-candidate.tilt, 1));
    float theta = 180 * atan2pi(normal.y, normal.x);
    // An angle just below zero would round up to 180°.
    if (theta < 0 && theta + 180 < 180) {
        theta += 180;
        normal = -normal;
    }
    return (Line){dot(normal, positionAt(candidate, candidate.pivot)), fabs(theta), score};
}

KERNEL_1D void finaliseLines(global const PointBlock* restrict blocks, global const uint* restrict points,
                             int2 imageSize, global const uint* owners, float minLength, float diagonal,
                             global uint* counts, global const LineCandidate* candidates, List candidateList,
                             global Line* lines, List lineList, global SortKey* keys)
{
    local ReduceScratch scratch;
    FOR_EACH_GROUP (rank, lengthOf(counts, candidateList)) {
        const Walk walk = startWalk(blocks, points, imageSize, candidates[rank]);
        const float8 moments = lineMoments(walk, finalBand, owners, rank, &scratch);
        const float support = moments.s0 * walk.stepLength;
        uint slot;
        if (isGroupLeader() && support >= minLength && claimSlot(counts, lineList, &slot)) {
            lines[slot] = lineOf(refit(walk.candidate, moments), min(support / diagonal, 1.0F));
            keys[slot] = (SortKey){support, rank, 0, slot};
        }
    }
}
