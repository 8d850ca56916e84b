// Finds circle hypotheses by the Hough transform with gradient directions (Kimme, Ballard and Sklansky, 1975).
//
// Each edge point votes along its normal for centres within one octave of distances, so the cost does not grow with the
// radius. A group takes a tile of centres: it gathers the edge points in range, accumulates their votes in local memory
// and picks the peaks, so the accumulator never reaches global memory. Then a group takes one peak and finds its radii.

#include "kernels/common/rounding.cl"
#include "kernels/hough/circle_pyramid.cl"
#include "kernels/hough/edge_point.cl"

// Every second sample from `x` on, with a replicated border.
__attribute__((always_inline)) static inline FloatVec everySecond(global const float* row, int x, int width)
{
#if LANES == 8
    if (x >= 0 && x + 2 * LANES <= width)
        return vload16(0, row + x).even;
#endif
    float values[LANES];
#pragma unroll 1
    for (int lane = 0; lane < LANES; ++lane)
        values[lane] = row[clamp(x + 2 * lane, 0, width - 1)];
    return LOAD_VEC(values);
}

// These raise a blur of sigma 1 to sigma 1 in the next level's pixels.
#define DOWNSAMPLE_TAPS                                                                                                \
    {                                                                                                                  \
        0.05F, 0.12F, 0.205F, 0.25F, 0.205F, 0.12F, 0.05F                                                              \
    }

// Uses the valid pixels if they have half of the weight, so that missing areas do not grow from level to level. Not
// inlined, since it is rarely run.
__attribute__((noinline)) static float downsampleBesideMissing(global const float* plane, int2 size, int2 corner)
{
    const float taps[7] = DOWNSAMPLE_TAPS;
    float2 sum = 0;
    for (int down = 0; down < 7; ++down) {
        for (int across = 0; across < 7; ++across) {
            const int2 pixel = clamp(corner + (int2)(across, down), (int2)0, size - 1);
            const float value = plane[pixel.y * size.x + pixel.x];
            sum += isnan(value) ? (float2)0 : taps[down] * taps[across] * (float2)(value, 1);
        }
    }
    return sum.y >= 0.5F ? sum.x / sum.y : NAN;
}

// A work-item computes LANES pixels of the next level.
KERNEL_2D void downsample(global const float* finer, global float* coarser, constant PyramidLevel* levels, int level,
                          int channels, Box part)
{
    const int2 pixel = part.xy + (int2)(get_global_id(0) * LANES, get_global_id(1));
    const int channel = get_global_id(2);
    if (!inBox(part, pixel))
        return;
    const PyramidLevel to = levels[level];
    const PyramidLevel from = levels[level - 1];
    const int2 size = extentOf(from.stored);
    const int2 corner = 2 * pixel - 3 - from.stored.xy;
    global const float* plane = finer + (from.start * channels + channel * size.x * size.y);

    const float taps[7] = DOWNSAMPLE_TAPS;
    FloatVec sum = 0;
#pragma unroll
    for (int down = 0; down < 7; ++down) {
        global const float* row = plane + clamp(corner.y + down, 0, size.y - 1) * size.x;
        FloatVec rowSum = 0;
#pragma unroll
        for (int across = 0; across < 7; ++across)
            rowSum += taps[across] * everySecond(row, corner.x + across, size.x);
        sum += taps[down] * rowSum;
    }
    global float* target = coarser + (to.start * channels + channel * extentOf(to.stored).x * extentOf(to.stored).y +
                                      indexIn(to.stored, pixel));
    for (int lane = 0; lane < LANES && pixel.x + lane < part.z; ++lane)
        target[lane] = isnan(LANE(sum, lane)) ? downsampleBesideMissing(plane, size, corner + (int2)(2 * lane, 0))
                                              : LANE(sum, lane);
}

// Normals are kept in two bytes, and zero means no edge.
CONSTANT normalScale = 127;

KERNEL_2D void markEdges(global const float* restrict pyramid, constant PyramidLevel* levels, int level, int channels,
                         global const GradientStats* gradientStats, global char2* restrict normals)
{
    const PyramidLevel own = levels[level];
    const Image image = {pyramid + own.start * channels, extentOf(own.stored).x, extentOf(own.stored).y, channels};
    const int2 first = (int2)(get_global_id(0) * LANES, get_global_id(1));
    if (!contains(image, first.x, first.y))
        return;
    Derivatives around;
    EdgePoints edges;
    computeDerivatives(image, first, &around);
    findEdgePoints(around, minRimGradient(gradientStats, level), &edges);
    global char2* target = normals + (own.start + first.y * image.width + first.x);
    if (LANES > 1 && first.x + LANES <= image.width && !ANY_LANE(edges.isThere)) {
        for (int lane = 0; lane < LANES; ++lane)
            target[lane] = 0;
        return;
    }
    for (int lane = 0; lane < LANES && first.x + lane < image.width; ++lane)
        target[lane] = INT_LANE(edges.isThere, lane)
                           ? convert_char2(nearestInt2(FLOAT2_LANE(edges.direction, lane) * normalScale))
                           : (char2)0;
}

static inline bool isEdge(char2 normal)
{
    return (normal.x | normal.y) != 0;
}

static inline char2 normalAt(global const char2* normals, PyramidLevel level, int x, int y)
{
    return inBox(level.stored, (int2)(x, y)) ? normals[level.start + indexIn(level.stored, (int2)(x, y))] : (char2)0;
}

// Lets a CPU skip LANES pixels at once, since most have no edge.
static inline bool mayHaveEdges(global const char2* normals, PyramidLevel level, int2 first)
{
    if (LANES == 1 || !inBox(level.stored - (Box)(0, 0, LANES - 1, 0), first))
        return true;
    global const char* bytes = (global const char*)(normals + level.start + indexIn(level.stored, first));
    return ANY_LANE((LOAD_RAW_VEC(bytes) | LOAD_RAW_VEC(bytes + LANES)) != (char)0);
}

// How many edge points a circle here needs to be worth fitting.
static inline float neededPoints(PyramidLevel level, int x, int y, int radius, int margin, float minScore)
{
    const bool whole = x >= margin && y >= margin && x + margin < level.size.x && y + margin < level.size.y;
    return hypothesisSupportRatio * minScore * (whole ? 1 : minVisibleFraction) * rimPointsPerRadius * radius;
}

// Peaks compare 3×3 sums with their neighbours, so sums reach one cell past the tile, and votes two.
enum { SumSide = TILE + 2, VoteSide = TILE + 4, VoterSide = VoteSide + 2 * MaxVoteDistance };

static inline void castVotes(local uint* votes, int2 voter, char2 normal, PyramidLevel level)
{
    // 16.16 fixed point; adding a half rounds to nearest.
    const int2 step = convert_int2(convert_float2(normal) * (65536 / normalScale));
    const int2 origin = voter * 65536 + 32768;
    for (int side = -1; side <= 1; side += 2) {
        // Most voters are outside the tile, and one of their two rays misses it.
        const int2 near = origin + side * level.minRadius * step;
        const int2 far = origin + side * level.maxRadius * step;
        if (GROUP == 1 && ((near.x & far.x) < 0 || (near.y & far.y) < 0 || min(near.x, far.x) >= VoteSide << 16 ||
                           min(near.y, far.y) >= VoteSide << 16))
            continue;
        int x = near.x;
        int y = near.y;
        for (int radius = level.minRadius; radius <= level.maxRadius;
             ++radius, x += side * step.x, y += side * step.y) {
            if ((uint)x < VoteSide << 16 && (uint)y < VoteSide << 16)
                atomicIncLocal(votes + (y >> 16) * VoteSide + (x >> 16));
        }
    }
}

// Ties go to the first in row-major order.
static inline bool isPeak(local const ushort* sum)
{
    return *sum > max(max(sum[-SumSide - 1], sum[-SumSide]), max(sum[-SumSide + 1], sum[-1])) &&
           *sum >= max(max(sum[SumSide - 1], sum[SumSide]), max(sum[SumSide + 1], sum[1]));
}

typedef struct {
    uint votes[VoteSide * VoteSide];
    ushort sums[SumSide * SumSide];
    ushort voters[VoterSide * VoterSide];
    uint voterCount;
} Accumulator;

static inline void sumVotes(global const char2* normals, PyramidLevel own, int2 tile, local Accumulator* accumulator)
{
    local uint* votes = accumulator->votes;
    local ushort* voters = accumulator->voters;
    const int2 firstVoter = tile - 2 - MaxVoteDistance;
    FOR_LOCAL (i, VoteSide * VoteSide)
        votes[i] = 0;
    if (isGroupLeader())
        accumulator->voterCount = 0;
    syncGroup();

    // Edges are sparse. Listing them first keeps every work-item busy while they vote.
    FOR_LOCAL (i, VoterSide * VEC_COUNT(VoterSide)) {
        const int2 run = (int2)(i % VEC_COUNT(VoterSide) * LANES, i / VEC_COUNT(VoterSide));
        if (!mayHaveEdges(normals, own, firstVoter + run))
            continue;
        for (int x = run.x; x < min(run.x + LANES, VoterSide); ++x) {
            if (isEdge(normalAt(normals, own, firstVoter.x + x, firstVoter.y + run.y)))
                voters[atomicIncLocal(&accumulator->voterCount)] = run.y * VoterSide + x;
        }
    }
    syncGroup();

    FOR_LOCAL (i, (int)accumulator->voterCount) {
        const int2 voter = (int2)(voters[i] % VoterSide, voters[i] / VoterSide);
        castVotes(votes, voter - MaxVoteDistance,
                  normalAt(normals, own, firstVoter.x + voter.x, firstVoter.y + voter.y), own);
    }
    syncGroup();

    // A row's last vector overlaps the previous one, to stay in bounds.
    FOR_LOCAL (i, SumSide * VEC_COUNT(SumSide)) {
        const int2 run = (int2)(min(i % VEC_COUNT(SumSide) * LANES, SumSide - LANES), i / VEC_COUNT(SumSide));
        IntVec sum = 0;
#pragma unroll
        for (int cell = 0; cell < 9; ++cell)
            sum += LOAD_RAW_VEC((local const int*)votes + (run.y + cell / 3) * VoteSide + run.x + cell % 3);
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane)
            accumulator->sums[run.y * SumSide + run.x + lane] = INT_LANE(sum, lane);
    }
    syncGroup();
}

// For display: each sum as a fraction of what a full rim of the level's largest radius would give.
KERNEL_1D void storeVotes(global const char2* restrict normals, constant PyramidLevel* levels, int level, Box part,
                          global float* restrict fractions)
{
    local Accumulator accumulator;
    const PyramidLevel own = levels[level];
    const int2 tile = part.xy + (int2)(get_group_id(0), get_group_id(1)) * TILE;
    sumVotes(normals, own, tile, &accumulator);
    FOR_LOCAL (i, TILE * TILE) {
        const int2 pixel = tile + (int2)(i % TILE, i / TILE);
        if (inBox(part, pixel))
            fractions[own.start + indexIn(own.stored, pixel)] =
                accumulator.sums[(i / TILE + 1) * SumSide + i % TILE + 1] /
                (votesPerRimPoint * rimPointsPerRadius * OctaveEnd);
    }
}

// Overlays one level's votes or edges on those of the previous levels. Finer edges are brighter.
KERNEL_2D void showLevel(global const char2* restrict normals, global const float* restrict fractions, int showsVotes,
                         constant PyramidLevel* levels, int level, int isFirst, Box area, Box core,
                         global float* restrict shown)
{
    const int2 pixel = workItemPixel(core);
    if (!inBox(core, pixel))
        return;
    const uint index = levels[level].start + indexIn(levels[level].stored, pixel >> level);
    const float value = showsVotes ? fractions[index] : isEdge(normals[index]) ? 1.0F / (1 << level) : 0;
    shown[indexIn(area, pixel)] = max(255 * value, isFirst ? 0 : shown[indexIn(area, pixel)]);
}

KERNEL_1D void voteForCentres(global const char2* restrict normals, constant PyramidLevel* levels, int level, Box part,
                              float minScore, global uint* counts, global Centre* centres, List centreList)
{
    local Accumulator accumulator;
    const PyramidLevel own = levels[level];
    const int2 tile = part.xy + (int2)(get_group_id(0), get_group_id(1)) * TILE;
    sumVotes(normals, own, tile, &accumulator);

    const int neededAnywhere = votesPerRimPoint * neededPoints(own, 0, 0, own.minRadius, own.maxRadius, minScore);
    FOR_LOCAL (i, TILE * TILE) {
        local const ushort* sum = accumulator.sums + ((uint)i / TILE + 1) * SumSide + (uint)i % TILE + 1;
        if (*sum < neededAnywhere)
            continue;
        const int x = tile.x + i % TILE;
        const int y = tile.y + i / TILE;
        const float needed = votesPerRimPoint * neededPoints(own, x, y, own.minRadius, own.maxRadius, minScore);
        uint slot;
        if (*sum > needed && inBox(part, (int2)(x, y)) && isPeak(sum) && claimSlot(counts, centreList, &slot))
            centres[slot] = (Centre){x, y, level};
    }
}

enum { MaxRingRadius = MaxVoteDistance + 1, RingSide = 2 * MaxRingRadius + 1, RingCount = MaxVoteDistance + 3 };

static inline void countInRing(char2 normal, int2 offset, local uint* rings)
{
    if (!isEdge(normal))
        return;
    const float distance = l2Norm(convert_float2(offset));
    const int ring = (int)(distance + 0.5F);
    if (ring <= MaxRingRadius &&
        abs(offset.x * normal.y - offset.y * normal.x) <= maxHypothesisSkew * normalScale * distance)
        atomicIncLocal(rings + ring);
}

// One centre may have several radii: a washer has two.
KERNEL_1D void estimateRadii(global const char2* restrict normals, constant PyramidLevel* levels, float minScore,
                             global uint* counts, global const Centre* centres, List centreList,
                             global Hypothesis* hypotheses, List hypothesisList)
{
    local uint rings[RingCount];
    FOR_EACH_GROUP (index, lengthOf(counts, centreList)) {
        const Centre centre = centres[index];
        const PyramidLevel own = levels[centre.level];
        FOR_LOCAL (ring, RingCount)
            rings[ring] = 0;
        syncGroup();

        FOR_LOCAL (i, RingSide * VEC_COUNT(RingSide)) {
            const int2 run = (int2)(i % VEC_COUNT(RingSide) * LANES, i / VEC_COUNT(RingSide)) - MaxRingRadius;
            if (!mayHaveEdges(normals, own, (int2)(centre.x, centre.y) + run))
                continue;
            for (int x = run.x; x < min(run.x + LANES, MaxRingRadius + 1); ++x)
                countInRing(normalAt(normals, own, centre.x + x, centre.y + run.y), (int2)(x, run.y), rings);
        }
        syncGroup();

        FOR_LOCAL (i, own.maxRadius - own.minRadius + 1) {
            const int radius = own.minRadius + i;
            const float inner = rings[radius - 1];
            const float outer = rings[radius + 1];
            const float points = inner + rings[radius] + outer;
            uint slot;
            if (rings[radius] > inner && rings[radius] >= outer &&
                points > neededPoints(own, centre.x, centre.y, radius, radius, minScore) &&
                claimSlot(counts, hypothesisList, &slot))
                hypotheses[slot] = (Hypothesis){centre, radius + (outer - inner) / points};
        }
        syncGroup();
    }
}
