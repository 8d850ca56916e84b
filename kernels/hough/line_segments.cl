// Cuts line candidates into segments. That is sequential, so one work-item walks a whole candidate. Walks diverge too
// much to share a group, so the tuning tables set GROUP to 1.

#include "kernels/hough/line_walk.cl"

typedef struct {
    float x1, y1, x2, y2, score;
} Segment;

// The distance from the line to the nearest point of any direction at this step.
static inline float clearanceAt(Walk walk, int along)
{
    const float expected = acrossAt(walk.candidate, along);
    const int nearest = convert_int_sat(expected + 0.5F);
    float clearance = INFINITY;
    for (int across = max(nearest - OcclusionRadius, 0); across <= min(nearest + OcclusionRadius, walk.breadth - 1);
         ++across) {
        const int index = pointAt(walk, along, across);
        if (index >= 0)
            clearance =
                fmin(clearance, fabs(residualOf(walk, walk.points[index], across - expected)) / walk.stepLength);
    }
    return clearance;
}

// Extends the segment from `known`, its last certain step.
static inline float estimateEnd(Walk walk, int known, int direction)
{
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

// One or more streaks of consecutive points along a candidate.
typedef struct {
    int first, last;
    int points, own, shared;
    float8 moments; // About `first`
} Stretch;

static inline Stretch joined(Stretch before, Stretch after)
{
    if (before.points == 0)
        return after;
    const float shift = after.first - before.first;
    const float8 m = after.moments;
    const float8 moved = (float8)(m.s0, m.s1 + shift * m.s0, m.s2 + shift * (2 * m.s1 + shift * m.s0), m.s3,
                                  m.s4 + shift * m.s3, 0, 0, 0);
    return (Stretch){before.first,
                     after.last,
                     before.points + after.points,
                     before.own + after.own,
                     before.shared + after.shared,
                     before.moments + moved};
}

// The next accepted streak from `*along` on, with no points if there is none. Adds the empty steps before it to `*gap`,
// but stops counting just past `maxGap`.
static inline Stretch nextStreak(Walk walk, global const uint* owners, uint rank, float maxGap, int* along, int* gap)
{
    Stretch streak = {0};
    for (int skewSum = 0; *along <= walk.steps; ++*along) {
        float residual;
        const int point = *along < walk.steps ? supportAt(walk, *along, finalBand, &residual) : -1;
        if (point >= 0) {
            streak.first = *along - streak.points++;
            streak.last = *along;
            streak.own += owners[point] == rank;
            streak.shared += owners[point] < rank;
            streak.moments += momentsOf(*along - streak.first, residual);
            skewSum += angleBetween(normalOf(walk.points[point]), walk.normal, FullTurn / 2);
        } else if (streak.points >= MinStreakLength && isWithin(skewSum, maxStreakAngle * streak.points)) {
            break;
        } else {
            *gap += *along < walk.steps && *gap * walk.stepLength <= maxGap && isinf(clearanceAt(walk, *along));
            streak = (Stretch){0};
            skewSum = 0;
        }
    }
    return streak;
}

static inline bool makeSegment(Walk walk, Stretch stretch, float minLength, float minScore, Segment* segment)
{
    const float score = stretch.points / (stretch.last - stretch.first + 1.0F);
    if (stretch.own == 0 || stretch.shared > maxSharedFraction * stretch.moments.s0 || score < minScore ||
        (stretch.last - stretch.first) * walk.stepLength < minLength)
        return false;
    const LineCandidate from = {stretch.first, acrossAt(walk.candidate, stretch.first), walk.candidate.tilt,
                                walk.candidate.steep};
    const LineCandidate candidate = refit(from, stretch.moments);
    const float2 start = positionAt(candidate, estimateEnd(walk, stretch.first, -1));
    const float2 stop = positionAt(candidate, estimateEnd(walk, stretch.last, 1));
    *segment = (Segment){start.x, start.y, stop.x, stop.y, score};
    return true;
}

KERNEL_1D void cutSegments(global const PointBlock* restrict blocks, global const uint* restrict points, int2 imageSize,
                           global const uint* owners, float minLength, float maxGap, float minScore,
                           global uint* counts, global const LineCandidate* candidates, List candidateList,
                           global Segment* segments, List segmentList, global SortKey* keys)
{
    FOR_EACH_ITEM (rank, lengthOf(counts, candidateList)) {
        const Walk walk = startWalk(blocks, points, imageSize, candidates[rank]);
        Stretch stretch = {0};
        Stretch beyond = {0}; // Past a gap, and still too short to be joined
        int along = 0;
        int empty = 0; // The steps between the two
        for (bool more = true; more;) {
            int gap = 0;
            const Stretch streak = nextStreak(walk, owners, rank, stretch.points > 0 ? maxGap : -1, &along, &gap);
            more = streak.points > 0;
            if (more && stretch.points > 0 && gap * walk.stepLength <= maxGap) {
                empty = beyond.points > 0 ? empty : gap;
                beyond = joined(beyond, streak);
                if (beyond.points < pieceToGap * empty)
                    continue;
                if (stretch.points >= pieceToGap * empty) {
                    stretch = joined(stretch, beyond);
                    beyond = (Stretch){0};
                    continue;
                }
            } else {
                beyond = streak;
            }
            Segment segment;
            uint slot;
            if (makeSegment(walk, stretch, minLength, minScore, &segment) && claimSlot(counts, segmentList, &slot)) {
                segments[slot] = segment;
                keys[slot] = (SortKey){stretch.points * walk.stepLength, rank, stretch.first, slot};
            }
            stretch = beyond;
            beyond = (Stretch){0};
        }
    }
}
