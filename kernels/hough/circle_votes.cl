// Guesses circles by the Hough transform with gradient directions (Kimme, Ballard and Sklansky, 1975).
//
// Each edge point votes along its normal for the centres at one octave of distances, so its cost does not grow with the
// radius. A group owns a tile of centres: it gathers the edge points within reach, lets them vote in local memory and
// picks the peaks, so the accumulator never reaches global memory. Then a group takes one peak and finds its radii.

#include "kernels/hough/circle_pyramid.cl"
#include "kernels/hough/edge_point.cl"

// A work-item makes one pixel of the next level. The taps bring a blur of one pixel to one of the new pixels.
PLANE_KERNEL void halve(global const float* finer, global float* coarser, constant Level* levels, int level,
                        int channels, Box part)
{
    const int2 pixel = ownPixel(part);
    const int channel = get_global_id(2);
    if (!inBox(part, pixel))
        return;
    const Level to = levels[level];
    const Level from = levels[level - 1];
    const int2 size = extentOf(from.held);
    const int2 corner = 2 * pixel - 3 - from.held.xy;
    global const float* plane = finer + (from.start * channels + channel * size.x * size.y);

    const float taps[7] = {0.05F, 0.12F, 0.205F, 0.25F, 0.205F, 0.12F, 0.05F};
    float sum = 0;
#pragma unroll
    for (int down = 0; down < 7; ++down) {
        global const float* row = plane + clamp(corner.y + down, 0, size.y - 1) * size.x;
        float rowSum = 0;
#pragma unroll
        for (int across = 0; across < 7; ++across)
            rowSum += taps[across] * row[clamp(corner.x + across, 0, size.x - 1)];
        sum += taps[down] * rowSum;
    }
    coarser[to.start * channels + channel * extentOf(to.held).x * extentOf(to.held).y + indexIn(to.held, pixel)] = sum;
}

// Normals are kept in two bytes, and zero means no edge.
constant float normalScale = 127;

PLANE_KERNEL void markEdges(global const float* restrict pyramid, constant Level* levels, int level, int channels,
                            global const SlopeLevels* slopes, global char2* restrict normals)
{
    const Level own = levels[level];
    const Picture picture = {pyramid + own.start * channels, extentOf(own.held).x, extentOf(own.held).y, channels};
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!contains(picture, x, y))
        return;
    EdgePoint edge;
    const bool found = findEdgePoint(picture, x, y, leastRimSlope(slopes, level), &edge);
    normals[own.start + y * picture.width + x] = found ? convert_char2(rint(edge.direction * normalScale)) : (char2)0;
}

static inline char2 normalAt(global const char2* normals, Level level, int x, int y)
{
    return inBox(level.held, (int2)(x, y)) ? normals[level.start + indexIn(level.held, (int2)(x, y))] : (char2)0;
}

// How many edge points a circle here needs to be worth fitting.
static inline float neededPoints(Level level, int x, int y, int radius, int reach, float leastScore)
{
    const bool whole = x >= reach && y >= reach && x + reach < level.size.x && y + reach < level.size.y;
    return guessSlack * leastScore * (whole ? 1 : leastVisibleShare) * rimPointsPerRadius * radius;
}

// Peaks compare 3×3 sums with their neighbours, so sums reach one cell past the tile, and votes two.
enum { SumSide = TILE + 2, VoteSide = TILE + 4, VoterSide = VoteSide + 2 * LongestVote };

static inline void castVotes(local uint* votes, int2 voter, char2 normal, Level level)
{
    // Fixed point with 16 bits of fraction; the half rounds.
    const int2 step = convert_int2(convert_float2(normal) * (65536 / normalScale));
    const int2 origin = voter * 65536 + 32768;
    for (int radius = level.leastRadius; radius <= level.mostRadius; ++radius) {
        for (int side = -1; side <= 1; side += 2) {
            const uint2 cell = as_uint2((origin + side * radius * step) >> 16);
            if (cell.x < VoteSide && cell.y < VoteSide)
                countLocally(votes + cell.y * VoteSide + cell.x);
        }
    }
}

// Of equal neighbours, the first in reading order wins.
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
} Ballot;

static inline void sumVotes(global const char2* restrict normals, Level own, int2 tile, local Ballot* ballot)
{
    local uint* votes = ballot->votes;
    local ushort* voters = ballot->voters;
    const int2 firstVoter = tile - 2 - LongestVote;
    FOR_SHARE (i, VoteSide * VoteSide)
        votes[i] = 0;
    if (leadsGroup())
        ballot->voterCount = 0;
    syncGroup();

    // Edges are sparse. Listing them first keeps every work-item busy while they vote.
    FOR_SHARE (i, VoterSide * VoterSide) {
        if (as_short(normalAt(normals, own, firstVoter.x + i % VoterSide, firstVoter.y + i / VoterSide)) != 0)
            voters[countLocally(&ballot->voterCount)] = i;
    }
    syncGroup();

    FOR_SHARE (i, (int)ballot->voterCount) {
        const int2 voter = (int2)(voters[i] % VoterSide, voters[i] / VoterSide);
        castVotes(votes, voter - LongestVote, normalAt(normals, own, firstVoter.x + voter.x, firstVoter.y + voter.y),
                  own);
    }
    syncGroup();

    FOR_SHARE (i, SumSide * SumSide) {
        local const uint* corner = votes + i / SumSide * VoteSide + i % SumSide;
        uint sum = 0;
        for (int row = 0; row < 3; ++row)
            sum += corner[row * VoteSide] + corner[row * VoteSide + 1] + corner[row * VoteSide + 2];
        ballot->sums[i] = sum;
    }
    syncGroup();
}

// For showing: each sum as a share of what a whole rim of the level's largest radius would give.
GROUP_KERNEL void keepVotes(global const char2* restrict normals, constant Level* levels, int level, Box part,
                            global float* restrict shares)
{
    local Ballot ballot;
    const Level own = levels[level];
    const int2 tile = part.xy + (int2)(get_group_id(0), get_group_id(1)) * TILE;
    sumVotes(normals, own, tile, &ballot);
    FOR_SHARE (i, TILE * TILE) {
        const int2 pixel = tile + (int2)(i % TILE, i / TILE);
        if (inBox(part, pixel))
            shares[own.start + indexIn(own.held, pixel)] = ballot.sums[(i / TILE + 1) * SumSide + i % TILE + 1] /
                                                           (votesPerRimPoint * rimPointsPerRadius * OctaveEnd);
    }
}

// Lays one level's votes, or else its edges, over those of the levels before. Finer edges are brighter.
PLANE_KERNEL void showLevel(global const char2* restrict normals, global const float* restrict shares, int showsVotes,
                            constant Level* levels, int level, int isFirst, Box area, Box core,
                            global float* restrict shown)
{
    const int2 pixel = ownPixel(core);
    if (!inBox(core, pixel))
        return;
    const uint index = levels[level].start + indexIn(levels[level].held, pixel >> level);
    const float value = showsVotes ? shares[index] : as_short(normals[index]) != 0 ? 1.0F / (1 << level) : 0;
    shown[indexIn(area, pixel)] = max(255 * value, isFirst ? 0 : shown[indexIn(area, pixel)]);
}

GROUP_KERNEL void voteForCentres(global const char2* restrict normals, constant Level* levels, int level, Box part,
                                 float leastScore, global uint* counts, global Centre* centres, List centreList)
{
    local Ballot ballot;
    const Level own = levels[level];
    const int2 tile = part.xy + (int2)(get_group_id(0), get_group_id(1)) * TILE;
    sumVotes(normals, own, tile, &ballot);

    FOR_SHARE (i, TILE * TILE) {
        const int x = tile.x + i % TILE;
        const int y = tile.y + i / TILE;
        local const ushort* sum = ballot.sums + (i / TILE + 1) * SumSide + i % TILE + 1;
        const float needed = votesPerRimPoint * neededPoints(own, x, y, own.leastRadius, own.mostRadius, leastScore);
        uint slot;
        if (*sum > needed && inBox(part, (int2)(x, y)) && isPeak(sum) && claimSlot(counts, centreList, &slot))
            centres[slot] = (Centre){x, y, level};
    }
}

enum { RingReach = LongestVote + 1, RingSide = 2 * RingReach + 1, RingCount = LongestVote + 3 };

// One centre may have several radii: a washer has two.
GROUP_KERNEL void guessRadii(global const char2* restrict normals, constant Level* levels, float leastScore,
                             global uint* counts, global const Centre* centres, List centreList, global Guess* guesses,
                             List guessList)
{
    local uint rings[RingCount];
    FOR_EACH_GROUP (index, lengthOf(counts, centreList)) {
        const Centre centre = centres[index];
        const Level own = levels[centre.level];
        FOR_SHARE (ring, RingCount)
            rings[ring] = 0;
        syncGroup();

        FOR_SHARE (i, RingSide * RingSide) {
            const int2 offset = (int2)(i % RingSide, i / RingSide) - RingReach;
            const char2 normal = normalAt(normals, own, centre.x + offset.x, centre.y + offset.y);
            if (as_short(normal) == 0)
                continue;
            const float distance = sizeOf(convert_float2(offset));
            const int ring = (int)(distance + 0.5F);
            if (ring <= RingReach &&
                abs(offset.x * normal.y - offset.y * normal.x) <= guessSkew * normalScale * distance)
                countLocally(rings + ring);
        }
        syncGroup();

        FOR_SHARE (i, own.mostRadius - own.leastRadius + 1) {
            const int radius = own.leastRadius + i;
            const float inner = rings[radius - 1];
            const float outer = rings[radius + 1];
            const float points = inner + rings[radius] + outer;
            uint slot;
            if (rings[radius] > inner && rings[radius] >= outer &&
                points > neededPoints(own, centre.x, centre.y, radius, radius, leastScore) &&
                claimSlot(counts, guessList, &slot))
                guesses[slot] = (Guess){centre, radius + (outer - inner) / points};
        }
        syncGroup();
    }
}
