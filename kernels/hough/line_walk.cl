// Walks along a line through the map of points.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/hough/line_point.cl"
#include "kernels/hough/line_rules.h"

// The line across = at + tilt × (along − pivot). It runs along y if it is steep, and else along x.
typedef struct {
    float pivot, at, tilt;
    int steep;
} Course;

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

// How far across from the line a point lies, whose pixel's centre is `beside` it.
static inline float missOf(Walk walk, int index, float beside)
{
    const float2 offset = walk.course.steep ? offsetOf(walk.points[index]).yx : offsetOf(walk.points[index]);
    return beside + offset.y - walk.course.tilt * offset.x;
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
        const float distance = missOf(walk, index, across - expected);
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
