// Cuts courses into segments. Where a stretch ends depends on all that came before, so one work-item walks a whole
// course. Walks branch too differently to share a group, so the tables give each its own.

#include "kernels/hough/line_walk.cl"

typedef struct {
    float x1, y1, x2, y2, score;
} Segment;

// How far the nearest point of any direction lies from the line at this step.
static inline float clearanceAt(Walk walk, int along)
{
    const float expected = acrossAt(walk.course, along);
    const int nearest = convert_int_sat(expected + 0.5F);
    float clearance = INFINITY;
    for (int across = max(nearest - HidingReach, 0); across <= min(nearest + HidingReach, walk.breadth - 1); ++across) {
        const int index = pointAt(walk, along, across);
        if (index >= 0)
            clearance = fmin(clearance, fabs(missOf(walk, walk.points[index], across - expected)) / walk.stepLength);
    }
    return clearance;
}

// Where the end lies, from the last step that is known to be on the segment.
static inline float guessEnd(Walk walk, int known, int direction)
{
    int hidden = 0;
    for (int run = 1; run * walk.stepLength < longestGuess && run - hidden <= JunctionSteps; ++run) {
        const int along = known + direction * run;
        if (along < 0 || along >= walk.steps)
            break;
        const float clearance = clearanceAt(walk, along);
        if (clearance <= mergingDistance)
            hidden = run;
        else if (isinf(clearance))
            break;
    }
    return known + direction * max(0.5F * hidden, hidden - mostDoubt);
}

// Firm streaks along a course.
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

// The next firm streak from `*along` on, with no points if there is none. `*gap` grows by the empty steps before it,
// but no further than just past `longestGap`.
static inline Stretch nextStreak(Walk walk, global const uint* owners, uint rank, float longestGap, int* along,
                                 int* gap)
{
    Stretch streak = {0};
    for (int skewSum = 0; *along <= walk.steps; ++*along) {
        float miss;
        const int point = *along < walk.steps ? supportAt(walk, *along, narrowestBand, &miss) : -1;
        if (point >= 0) {
            streak.first = *along - streak.points++;
            streak.last = *along;
            streak.own += owners[point] == rank;
            streak.shared += owners[point] < rank;
            streak.moments += momentsOf(*along - streak.first, miss);
            skewSum += angleBetween(normalOf(walk.points[point]), walk.normal, Turn / 2);
        } else if (streak.points >= FirmStreak && isWithin(skewSum, streakSkew * streak.points)) {
            break;
        } else {
            *gap += *along < walk.steps && *gap * walk.stepLength <= longestGap && isinf(clearanceAt(walk, *along));
            streak = (Stretch){0};
            skewSum = 0;
        }
    }
    return streak;
}

static inline bool makeSegment(Walk walk, Stretch stretch, float leastLength, float leastScore, Segment* segment)
{
    const float score = stretch.points / (stretch.last - stretch.first + 1.0F);
    if (stretch.own == 0 || stretch.shared > mostSharedPoints * stretch.moments.s0 || score < leastScore ||
        (stretch.last - stretch.first) * walk.stepLength < leastLength)
        return false;
    const LineCandidate from = {stretch.first, acrossAt(walk.course, stretch.first), walk.course.tilt,
                                walk.course.steep};
    const LineCandidate course = refit(from, stretch.moments);
    const float2 start = placeAt(course, guessEnd(walk, stretch.first, -1));
    const float2 stop = placeAt(course, guessEnd(walk, stretch.last, 1));
    *segment = (Segment){start.x, start.y, stop.x, stop.y, score};
    return true;
}

GROUP_KERNEL void cutSegments(global const Block* restrict blocks, global const uint* restrict points, int2 picture,
                              global const uint* owners, float leastLength, float longestGap, float leastScore,
                              global uint* counts, global const LineCandidate* courses, List courseList,
                              global Segment* segments, List segmentList, global SortKey* keys)
{
    FOR_EACH_ITEM (rank, lengthOf(counts, courseList)) {
        const Walk walk = startWalk(blocks, points, picture, courses[rank]);
        Stretch stretch = {0};
        Stretch beyond = {0}; // Past a gap, and not yet enough to belong
        int along = 0;
        int empty = 0; // The steps between the two
        for (bool more = true; more;) {
            int gap = 0;
            const Stretch streak = nextStreak(walk, owners, rank, stretch.points > 0 ? longestGap : -1, &along, &gap);
            more = streak.points > 0;
            if (more && stretch.points > 0 && gap * walk.stepLength <= longestGap) {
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
            if (makeSegment(walk, stretch, leastLength, leastScore, &segment) &&
                claimSlot(counts, segmentList, &slot)) {
                segments[slot] = segment;
                keys[slot] = (SortKey){stretch.points * walk.stepLength, rank, stretch.first, slot};
            }
            stretch = beyond;
            beyond = (Stretch){0};
        }
    }
}
