// Finds circle hypotheses by the Hough transform with gradient directions (Kimme, Ballard and Sklansky, 1975).
//
// Each edge point votes along its normal for centres within two octaves of distances, so the cost does not grow with
// the radius. A group takes a tile of centres: it gathers the edge points in range, accumulates their votes in local
// memory and picks the peaks, so the accumulator never reaches global memory. Then a group takes one peak and finds its
// radii.

#include "kernels/rims/edges.cl"

// Which of the LANES pixels have an edge. On a CPU most vectors have none.
static inline IntVec edgeLanes(global const char2* normals, PyramidLevel level, int2 first)
{
    if (LANES > 1 && inBox(level.stored - (Box)(0, 0, LANES - 1, 0), first))
        return TO_INT_VEC(LOAD_RAW_VEC((global const short*)normals + level.start + indexIn(level.stored, first))) != 0;
    int lanes[LANES];
#pragma unroll 1
    for (int lane = 0; lane < LANES; ++lane)
        lanes[lane] = -isEdge(normalAt(normals, level, first.x + lane, first.y));
    return LOAD_RAW_VEC(lanes);
}

// The edge points of a full rim, or of the part that must be in view if the border may cut it.
static inline float rimPointsAt(PyramidLevel level, int x, int y, int radius, int margin)
{
    return (isClearOfBorder(level, x, y, margin) ? 1 : minVisibleFraction) * rimPointsPerRadius * radius;
}

// Peaks compare 3×3 sums with their neighbours, so sums reach past the tile, and votes one cell further.
enum { VoteMargin = PeakRadius + 1, SumSide = TILE + 2 * PeakRadius, VoteSide = TILE + 2 * VoteMargin };
enum { VoterSide = VoteSide + 2 * MaxVoteDistance };

// Each half of a cell counts the votes of one octave.
static inline uint votesIn(uint cell, int octave)
{
    return octave == SmallOctave ? cell & 0xFFFF : cell >> 16;
}

static inline void castVotes(local uint* votes, int2 voter, char2 normal, PyramidLevel level)
{
    const int nearest = min(level.minRadius[SmallOctave], level.minRadius[LargeOctave]);
    const int farthest = max(level.maxRadius[SmallOctave], level.maxRadius[LargeOctave]);
    // 16.16 fixed point; adding a half rounds to nearest.
    const int2 step = convert_int2(convert_float2(normal) * (65536 / normalScale));
    const int2 origin = voter * 65536 + 32768;
    for (int side = -1; side <= 1; side += 2) {
        // Most voters are outside the tile, and one of their two rays misses it.
        const int2 near = origin + side * nearest * step;
        const int2 far = origin + side * farthest * step;
        if (GROUP == 1 && ((near.x & far.x) < 0 || (near.y & far.y) < 0 || min(near.x, far.x) >= VoteSide << 16 ||
                           min(near.y, far.y) >= VoteSide << 16))
            continue;
        int x = near.x;
        int y = near.y;
        for (int radius = nearest; radius <= farthest; ++radius, x += side * step.x, y += side * step.y) {
            if ((uint)x < VoteSide << 16 && (uint)y < VoteSide << 16)
                atomicAddLocal(votes + (y >> 16) * VoteSide + (x >> 16),
                               (radius <= level.maxRadius[SmallOctave]) | (radius >= level.minRadius[LargeOctave])
                                                                              << 16);
        }
    }
}

// Equal neighbours are both peaks, so that the result does not depend on which way up the image is.
static inline bool isPeak(local const uint* sum, int octave)
{
    for (int down = -PeakRadius; down <= PeakRadius; ++down) {
        for (int across = -PeakRadius; across <= PeakRadius; ++across) {
            if (votesIn(sum[down * SumSide + across], octave) > votesIn(*sum, octave))
                return false;
        }
    }
    return true;
}

typedef struct {
    uint votes[VoteSide * VoteSide];
    union {
        ushort voters[VoterSide * VoterSide];
        uint sums[SumSide * SumSide]; // Over 3×3 cells, once the voters are done
    };
    uint voterCount;
} Accumulator;

static inline void sumVotes(global const char2* normals, PyramidLevel own, int2 tile, local Accumulator* accumulator)
{
    local uint* votes = accumulator->votes;
    local ushort* voters = accumulator->voters;
    const int2 firstVoter = tile - VoteMargin - MaxVoteDistance;
    FOR_LOCAL (i, VoteSide * VoteSide)
        votes[i] = 0;
    if (isGroupLeader())
        accumulator->voterCount = 0;
    syncGroup();

    // Edges are sparse. Listing them first keeps every work-item busy while they vote.
    FOR_LOCAL (i, VoterSide * VEC_COUNT(VoterSide)) {
        const int2 run = (int2)(i % VEC_COUNT(VoterSide) * LANES, i / VEC_COUNT(VoterSide));
        FOR_TRUE_LANES (lane, edgeLanes(normals, own, firstVoter + run)) {
            if (run.x + lane < VoterSide)
                voters[atomicIncLocal(&accumulator->voterCount)] = run.y * VoterSide + run.x + lane;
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
        STORE_VEC(sum, (local int*)accumulator->sums + run.y * SumSide + run.x);
    }
    syncGroup();
}

static inline local const uint* sumAt(local const Accumulator* accumulator, uint i)
{
    return accumulator->sums + (i / TILE + PeakRadius) * SumSide + i % TILE + PeakRadius;
}

// Finds this group's level and tile. The grid has the rows of tiles of the levels from `*level` up to `stop`, one below
// the other, so a coarse level leaves some groups idle.
static inline bool findTile(constant PyramidLevel* levels, int* level, int stop, int2* tile)
{
    int row = get_group_id(1);
    for (; *level < stop; ++*level) {
        const Box core = levels[*level].core;
        *tile = core.xy + (int2)(get_group_id(0), row) * TILE;
        if (tile->y < core.w)
            return tile->x < core.z;
        row -= (extentOf(core).y + TILE - 1) / TILE;
    }
    return false;
}

// For display: each sum as a fraction of what a full rim of the octave's largest radius would give.
KERNEL_1D void storeVotes(global const char2* restrict normals, constant PyramidLevel* levels, int level, int stop,
                          global float* restrict fractions)
{
    local Accumulator accumulator;
    int2 tile;
    if (!findTile(levels, &level, stop, &tile))
        return;
    const PyramidLevel own = levels[level];
    sumVotes(normals, own, tile, &accumulator);
    FOR_LOCAL (i, TILE * TILE) {
        const int2 pixel = tile + (int2)(i % TILE, i / TILE);
        const uint sum = *sumAt(&accumulator, i);
        if (inBox(own.core, pixel))
            fractions[own.start + indexIn(own.stored, pixel)] =
                max(level == 0 ? 2 * votesIn(sum, SmallOctave) : 0, votesIn(sum, LargeOctave)) /
                (votesPerRimPoint * rimPointsPerRadius * LargeOctaveEnd);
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

KERNEL_1D void voteForCentres(global const char2* restrict normals, constant PyramidLevel* levels, int level, int stop,
                              RimModel model, global uint* counts, global Centre* centres, List centreList)
{
    local Accumulator accumulator;
    int2 tile;
    if (!findTile(levels, &level, stop, &tile))
        return;
    const PyramidLevel own = levels[level];
    sumVotes(normals, own, tile, &accumulator);

#pragma unroll
    for (int octave = 0; octave < Octaves; ++octave) {
        const float perPoint = inOctave(model.minVotes, octave) * votesPerRimPoint;
        const int radius = own.minRadius[octave] + RadiusMargin;
        const uint neededAnywhere = perPoint * minVisibleFraction * rimPointsPerRadius * radius;
        FOR_LOCAL (run, TILE * TILE / LANES) {
            const IntVec cells = LOAD_RAW_VEC((local const int*)sumAt(&accumulator, run * LANES));
            FOR_TRUE_LANES (lane, (cells >> 16 * octave & 0xFFFF) > (int)neededAnywhere) {
                const uint i = run * LANES + lane;
                local const uint* sum = sumAt(&accumulator, i);
                const int x = tile.x + i % TILE;
                const int y = tile.y + i / TILE;
                uint slot;
                if (votesIn(*sum, octave) > perPoint * rimPointsAt(own, x, y, radius, own.maxRadius[octave]) &&
                    inBox(own.core, (int2)(x, y)) && isPeak(sum, octave) && claimSlot(counts, centreList, &slot))
                    centres[slot] = (Centre){x, y, level, octave};
            }
        }
    }
}

enum { RingCount = MaxVoteDistance + 2 };

// The rings of edges that darken outwards come first, and then those that brighten.
static inline void countInRing(char2 normal, int2 offset, int maxRing, float maxSkew, local uint* rings)
{
    const float distance = l2Norm(convert_float2(offset));
    const int ring = (int)(distance + 0.5F);
    if (ring > 0 && ring <= maxRing &&
        abs(offset.x * normal.y - offset.y * normal.x) <= maxSkew * normalScale * distance)
        atomicIncLocal(rings + (offset.x * normal.x + offset.y * normal.y > 0) * RingCount + ring);
}

// One centre may have several radii: a washer has two.
KERNEL_1D void estimateRadii(global const char2* restrict normals, constant PyramidLevel* levels, RimModel model,
                             global uint* counts, global const Centre* centres, List centreList,
                             global Hypothesis* hypotheses, List hypothesisList)
{
    local uint rings[2 * RingCount];
    FOR_EACH_GROUP (index, lengthOf(counts, centreList)) {
        const Centre centre = centres[index];
        const PyramidLevel own = levels[centre.level];
        const bool isSmall = centre.octave == SmallOctave;
        const int minRadius = levels[centre.level].minRadius[centre.octave];
        const int maxRing = levels[centre.level].maxRadius[centre.octave] + 1;
        FOR_LOCAL (ring, 2 * RingCount)
            rings[ring] = 0;
        syncGroup();

        enum { MaxSide = 2 * RingCount - 1 };
        FOR_LOCAL (i, (2 * maxRing + 1) * VEC_COUNT(MaxSide)) {
            const int2 run = (int2)(i % VEC_COUNT(MaxSide) * LANES, i / VEC_COUNT(MaxSide)) - maxRing;
            if (run.x > maxRing)
                continue;
            const int2 first = (int2)(centre.x, centre.y) + run;
            FOR_TRUE_LANES (lane, edgeLanes(normals, own, first))
                countInRing(normalAt(normals, own, first.x + lane, first.y), run + (int2)(lane, 0), maxRing,
                            isSmall ? maxSmallOctaveSkew : maxLargeOctaveSkew, rings);
        }
        syncGroup();

        FOR_LOCAL (i, 2 * RingCount) {
            const int radius = i % RingCount;
            if (radius < minRadius || radius >= maxRing || rings[i] <= rings[i - 1] || rings[i] < rings[i + 1])
                continue;
            const float points = rings[i - 1] + rings[i] + rings[i + 1];
            const float mean = radius + ((float)rings[i + 1] - rings[i - 1]) / points;
            const float needed = inOctave(model.minPoints, centre.octave);
            uint slot;
            if (points > needed * rimPointsAt(own, centre.x, centre.y, radius, radius) &&
                claimSlot(counts, hypothesisList, &slot))
                hypotheses[slot] =
                    (Hypothesis){centre, {centre.x, centre.y, mean, model.stretch * mean, 0}, i < RingCount ? -1 : 1};
        }
        syncGroup();
    }
}
