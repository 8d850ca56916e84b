// Turns peaks into lines and segments, by walking along each through the map of points.
//
// A group takes one line, and a work-item one chunk of steps along it. Lines are fitted by least squares in a narrowing
// band. Then each point goes to the strongest line through it, and lines are judged again by their own points alone:
// that removes duplicates, and the ghosts that are pieced together from other lines.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/hough/line_point.cl"
#include "kernels/hough/line_rules.h"

// The line across = at + tilt × (along − pivot). It runs along y if it is steep, and else along x.
typedef struct {
    float pivot, at, tilt;
    int steep;
} Course;

typedef struct {
    float rho, theta, score;
} Line;

typedef struct {
    float x1, y1, x2, y2, score;
} Segment;

// A course laid over the map of points.
typedef struct {
    global const Block* blocks;
    global const uint* points;
    int blocksAcross;
    Course course;
    int steps, breadth;
    int normal;
    float stepLength;
} Walk;

static inline Walk startWalk(global const Block* blocks, global const uint* points, int2 picture, Course course)
{
    const int2 size = course.steep ? picture.yx : picture;
    const int normal = normalFrom(course.steep ? (float2)(1, -course.tilt) : (float2)(-course.tilt, 1));
    return (Walk){
        blocks, points, blocksAcross(picture.x), course, size.x, size.y, normal, sqrt(1 + course.tilt * course.tilt)};
}

// The place in the list of the point there, or -1.
static inline int pointAt(Walk walk, int along, int across)
{
    return pointIndexAt(walk.blocks, walk.blocksAcross, walk.course.steep ? across : along,
                        walk.course.steep ? along : across);
}

static inline float acrossAt(Course course, float along)
{
    return course.at + course.tilt * (along - course.pivot);
}

static inline float2 placeAt(Course course, float along)
{
    return course.steep ? (float2)(acrossAt(course, along), along) : (float2)(along, acrossAt(course, along));
}

static inline bool runsAlong(Walk walk, int index)
{
    return index >= 0 && isWithin(angleBetween(normalOf(walk.points[index]), walk.normal, Turn / 2), pointSkew);
}

// The index of the point that best supports the line at this step, or -1; and how far across from the line it lies.
static inline int supportAt(Walk walk, int along, float band, float* miss)
{
    const float expected = acrossAt(walk.course, along);
    if (!(expected > -1 && expected < walk.breadth))
        return -1;
    const int nearest = (int)(expected + 0.5F);
    int best = -1;
    *miss = band * walk.stepLength;
    for (int across = max(nearest - 1, 0); across <= min(nearest + 1, walk.breadth - 1); ++across) {
        const int index = pointAt(walk, along, across);
        if (!runsAlong(walk, index))
            continue;
        const uint point = walk.points[index];
        const float2 offset = walk.course.steep ? offsetOf(point).yx : offsetOf(point);
        const float distance = across - expected + offset.y - walk.course.tilt * offset.x;
        if (fabs(distance) < fabs(*miss)) {
            *miss = distance;
            best = index;
        }
    }
    return best;
}

// The terms of a least-squares fit of `miss` against the distance from the pivot.
static inline float8 momentsOf(float fromPivot, float miss)
{
    return (float8)(1, fromPivot, fromPivot * fromPivot, miss, fromPivot * miss, 0, 0, 0);
}

// The pivot moves to the middle of the points, which keeps the next round's sums small.
static inline Course refit(Course course, float8 moments)
{
    if (moments.s0 < 2)
        return course;
    const float middle = moments.s1 / moments.s0;
    const float turn = (moments.s4 - middle * moments.s3) / max(moments.s2 - middle * moments.s1, 1.0F);
    return (Course){course.pivot + middle, acrossAt(course, course.pivot + middle) + moments.s3 / moments.s0,
                    course.tilt + turn, course.steep};
}

// Zero unless the chunk is dense. With `owners`, the points of lines stronger than `rank` are left out.
static inline float8 chunkMoments(Walk walk, int chunk, float band, global const uint* owners, uint rank)
{
    float8 moments = 0;
    for (int along = chunk * ChunkSteps; along < min((chunk + 1) * ChunkSteps, walk.steps); ++along) {
        float miss;
        const int point = supportAt(walk, along, band, &miss);
        if (point >= 0 && (!owners || owners[point] >= rank))
            moments += momentsOf(along - walk.course.pivot, miss);
    }
    return moments.s0 >= DenseChunk ? moments : (float8)0;
}

static inline int chunksOf(Walk walk)
{
    return (walk.steps + ChunkSteps - 1) / ChunkSteps;
}

static inline float8 lineMoments(Walk walk, float band, global const uint* owners, uint rank, local SumSpace* space)
{
    float8 moments = 0;
    FOR_SHARE (chunk, chunksOf(walk))
        moments += chunkMoments(walk, chunk, band, owners, rank);
    return sumOverGroup(moments, space);
}

static inline Course courseOfPeak(float rho, float2 normal, int width, int height)
{
    if (fabs(normal.x) > fabs(normal.y))
        return (Course){height / 2, width / 2 + rho / normal.x, -normal.y / normal.x, true};
    return (Course){width / 2, height / 2 + rho / normal.y, -normal.x / normal.y, false};
}

GROUP_KERNEL void fitCourses(global const Block* restrict blocks, global const uint* restrict points, int2 picture,
                             global const float2* normals, float leastLength, global uint* counts,
                             global const int2* peaks, List peakList, global Course* courses, List courseList,
                             global SortKey* keys)
{
    local SumSpace space;
    FOR_EACH_GROUP (index, lengthOf(counts, peakList)) {
        const int2 peak = peaks[index];
        Course course = courseOfPeak(peak.x, normals[peak.y], picture.x, picture.y);
        float support = INFINITY;
        for (int round = 0; round < FitRounds && support >= min(votesToLength * leastLength, mostNeededVotes);
             ++round) {
            const Walk walk = startWalk(blocks, points, picture, course);
            const float band = mix(widestBand, narrowestBand, max(round - 1.0F, 0.0F) / (FitRounds - 2));
            const float8 moments = lineMoments(walk, band, 0, 0, &space);
            course = refit(course, moments);
            support = moments.s0 * walk.stepLength;
        }
        uint slot;
        if (leadsGroup() && support >= leastLength && claimSlot(counts, courseList, &slot)) {
            courses[slot] = course;
            keys[slot] = (SortKey){support, peak.y, peak.x, slot};
        }
    }
}

// The courses come strongest first, so the least rank wins. `owners` starts out as UINT_MAX.
GROUP_KERNEL void claimPoints(global const Block* restrict blocks, global const uint* restrict points, int2 picture,
                              global const uint* counts, global const Course* courses, List courseList,
                              global uint* owners)
{
    FOR_EACH_GROUP (rank, lengthOf(counts, courseList)) {
        const Walk walk = startWalk(blocks, points, picture, courses[rank]);
        FOR_SHARE (chunk, chunksOf(walk)) {
            if (chunkMoments(walk, chunk, narrowestBand, 0, 0).s0 == 0)
                continue;
            for (int along = chunk * ChunkSteps; along < min((chunk + 1) * ChunkSteps, walk.steps); ++along) {
                const int nearest = convert_int_sat(acrossAt(walk.course, along) + 0.5F);
                for (int across = max(nearest - 1, 0); across <= min(nearest + 1, walk.breadth - 1); ++across) {
                    const int point = pointAt(walk, along, across);
                    if (point >= 0)
                        atomic_min(owners + point, rank);
                }
            }
        }
    }
}

static inline Line lineOf(Course course, float score)
{
    float2 normal = normalize(course.steep ? (float2)(1, -course.tilt) : (float2)(-course.tilt, 1));
    float theta = 180 * atan2pi(normal.y, normal.x);
    // An angle a hair below zero would round up to 180°.
    if (theta < 0 && theta + 180 < 180) {
        theta += 180;
        normal = -normal;
    }
    return (Line){dot(normal, placeAt(course, course.pivot)), fabs(theta), score};
}

GROUP_KERNEL void judgeLines(global const Block* restrict blocks, global const uint* restrict points, int2 picture,
                             global const uint* owners, float leastLength, float diagonal, global uint* counts,
                             global const Course* courses, List courseList, global Line* lines, List lineList,
                             global SortKey* keys)
{
    local SumSpace space;
    FOR_EACH_GROUP (rank, lengthOf(counts, courseList)) {
        const Walk walk = startWalk(blocks, points, picture, courses[rank]);
        const float8 moments = lineMoments(walk, narrowestBand, owners, rank, &space);
        const float support = moments.s0 * walk.stepLength;
        uint slot;
        if (leadsGroup() && support >= leastLength && claimSlot(counts, lineList, &slot)) {
            lines[slot] = lineOf(refit(walk.course, moments), min(support / diagonal, 1.0F));
            keys[slot] = (SortKey){support, rank, 0, slot};
        }
    }
}

static inline bool isVeiled(Walk walk, int along)
{
    const int nearest = convert_int_sat(acrossAt(walk.course, along) + 0.5F);
    for (int across = max(nearest - VeilReach, 0); across <= min(nearest + VeilReach, walk.breadth - 1); ++across) {
        if (runsAlong(walk, pointAt(walk, along, across)))
            return true;
    }
    return false;
}

// A chain of streaks along a course, with no gap too long.
typedef struct {
    int first, last;
    int gap; // Steps since `last` with nothing in them
    int points, own, shared;
    float8 moments; // About `first`
} Stretch;

static inline bool makeSegment(Walk walk, Stretch stretch, float leastLength, float leastScore, Segment* segment)
{
    const float score = stretch.points / (stretch.last - stretch.first + 1.0F);
    if (stretch.own == 0 || stretch.shared > mostSharedPoints * stretch.moments.s0 || score < leastScore ||
        (stretch.last - stretch.first) * walk.stepLength < leastLength)
        return false;
    const Course from = {stretch.first, acrossAt(walk.course, stretch.first), walk.course.tilt, walk.course.steep};
    const Course course = refit(from, stretch.moments);
    const float2 start = placeAt(course, stretch.first);
    const float2 stop = placeAt(course, stretch.last);
    *segment = (Segment){start.x, start.y, stop.x, stop.y, score};
    return true;
}

// Where a stretch ends depends on all that came before, so one work-item walks a whole course.
GROUP_KERNEL void cutSegments(global const Block* restrict blocks, global const uint* restrict points, int2 picture,
                              global const uint* owners, float leastLength, float longestGap, float leastScore,
                              global uint* counts, global const Course* courses, List courseList,
                              global Segment* segments, List segmentList, global SortKey* keys)
{
    FOR_EACH_ITEM (rank, lengthOf(counts, courseList)) {
        const Walk walk = startWalk(blocks, points, picture, courses[rank]);
        Stretch stretch = {0};
        int streak = 0;
        for (int along = 0; along <= walk.steps; ++along) {
            float miss;
            const int point = along < walk.steps ? supportAt(walk, along, narrowestBand, &miss) : -1;
            streak = point < 0 ? 0 : streak + 1;
            if (streak >= FirmStreak) {
                if (stretch.points == 0)
                    stretch.first = along - FirmStreak + 1;
                stretch.last = along;
                stretch.gap = 0;
                stretch.points += streak == FirmStreak ? FirmStreak : 1;
                stretch.own += owners[point] == rank;
                stretch.shared += owners[point] < rank;
                stretch.moments += momentsOf(along - stretch.first, miss);
            }

            if (stretch.points == 0 || point >= 0)
                continue;
            if (along < walk.steps && (isVeiled(walk, along) || ++stretch.gap * walk.stepLength <= longestGap))
                continue;
            Segment segment;
            uint slot;
            if (makeSegment(walk, stretch, leastLength, leastScore, &segment) &&
                claimSlot(counts, segmentList, &slot)) {
                segments[slot] = segment;
                keys[slot] = (SortKey){stretch.points * walk.stepLength, rank, stretch.first, slot};
            }
            stretch = (Stretch){0};
        }
    }
}
