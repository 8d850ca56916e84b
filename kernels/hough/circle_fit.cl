// Turns guesses into circles. A group takes one guess. Its fit starts on the guess's own level of the pyramid, and
// moves to finer ones for as long as the rim stands clear of the noise.
//
// A large circle's rim may cross many tiles. So on the tiled levels its rays are cast by one kernel, each in the tile
// that it lies in, and fitted by another.

#include "kernels/hough/circle_rim.cl"

// As Polarity in engine/ops/hough/circle_search.h.
enum { Either, Bright, Dark };

typedef struct {
    float leastRadius, mostRadius, leastScore;
    int polarity;
} Search;

// A fit on its way down the pyramid.
typedef struct {
    Fit fit;
    Guess guess;
    Rim rim;
    int level;
    int going;
} Descent;

typedef struct {
    Circle circle;
    float merit; // Which of two twins is kept
} Candidate;

static inline Fit startOn(int level, Descent descent)
{
    const float zoom = 1 << (descent.level - level);
    return (Fit){zoom * descent.fit.centre, zoom * descent.fit.radius};
}

// Takes or leaves the fit that was tried on `level`, and says whether there is more to try.
static inline Descent judgeTrial(Descent descent, Fit trial, int level, bool isFirst, global const SlopeLevels* slopes,
                                 float leastScore)
{
    const Centre origin = descent.guess.centre;
    const float zoom = 1 << (origin.level - level);
    if (!(distance(trial.centre, zoom * (float2)(origin.x, origin.y)) + fabs(trial.radius) <= zoom * WidestFit))
        trial.score = 0;
    descent.going = startOn(level, descent).radius <= strictestRadius || trial.score >= keptShare * descent.fit.score;
    if (descent.going) {
        descent.fit = trial;
        descent.level = level;
    }
    const bool finerHelps =
        level > 0 && (descent.rim.isRing || (trial.slope >= clearRimToNoise * noiseAtLevel(slopes, level - 1) &&
                                             trial.variance <= bluntestRim));
    descent.going =
        descent.going && trial.score >= hopefulShare * leastScore && trial.radius > 1 && (isFirst || finerHelps);
    return descent;
}

static inline void listCircle(Descent descent, constant Level* levels, Search search, global uint* counts,
                              global Candidate* circles, List list, global SortKey* keys)
{
    // Blur draws a curved edge inwards by variance / 2r. A third of the variance is the central difference's own.
    const Fit fit = descent.fit;
    const bool isRing = descent.rim.isRing;
    const float scale = 1 << descent.level;
    const float radius =
        scale * (fit.radius + (isRing ? edgeBlur * edgeBlur : max(fit.variance - 1.0F / 3, 0.0F)) / (2 * fit.radius));
    const bool isSound =
        fit.significance >= leastSignificance && (!isRing || descent.level == 0 || fit.radius >= leastCoarseRing);
    uint slot;
    if (isSound && fit.score >= nearMissShare * search.leastScore && radius >= search.leastRadius &&
        radius <= search.mostRadius && claimSlot(counts, list, &slot)) {
        const Centre origin = descent.guess.centre;
        circles[slot] = (Candidate){{scale * fit.centre.x, scale * fit.centre.y, radius, fit.score},
                                    fit.score * (isRing && fit.score >= search.leastScore ? ringPreference : 1)};
        keys[slot] = (SortKey){scale * fit.centre.y, origin.y * levels[origin.level].size.x + origin.x,
                               isRing << 24 | origin.level << 16 | (uint)(256 * descent.guess.radius), slot};
    }
}

// `pyramid` holds the levels from `finest` on. A fit that wants to go further is listed among `descents`.
GROUP_KERNEL void fitCircles(global const float* restrict pyramid, constant Level* levels, int finest, int channels,
                             global const SlopeLevels* slopes, constant float2* directions, Search search,
                             global uint* counts, global const Guess* guesses, List guessList, global Descent* descents,
                             List descentList, global Candidate* circles, List circleList, global SortKey* keys)
{
    local Ray rays[RayCount];
    local SumSpace space;
    FOR_EACH_GROUP (index, lengthOf(counts, guessList)) {
        const Guess guess = guesses[index];
        const Level own = levels[guess.centre.level];
        const Fit guessed = {(float2)(guess.centre.x, guess.centre.y), guess.radius};

        const float3 outward =
            outwardSlopes(pyramid, own, channels, guessed.centre, guessed.radius, directions, &space);
        const float3 size = fabs(outward);
        const int channel = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        const float rimSlope = channel == 0 ? outward.x : channel == 1 ? outward.y : outward.z;
        const float sign = rimSlope < 0 ? -1 : 1;
        const bool glows = isGlow(planeOf(pyramid, own, channels, channel), guessed, rimSlope, directions, &space);
        const int flank = otherFlankOf(planeOf(pyramid, own, channels, channel), guessed, rimSlope, directions, &space);

        for (int isRing = 0; !glows && isRing <= (flank != 0); ++isRing) {
            // Seen from its inner flank, a ring is the other way round.
            const float turn = isRing && flank > 0 ? -1 : 1;
            const bool wanted = search.polarity == Either ||
                                (search.polarity == Bright) == (turn * (outward.x + outward.y + outward.z) < 0);
            Descent descent = {guessed, guess, {channel, turn * sign, isRing}, guess.centre.level, wanted};
            descent.fit.radius += 0.5F * isRing * flank;

            // The guess's own level gets two rounds, since the first starts up to a pixel off.
            for (int round = 0, level = descent.level; descent.going && level >= finest; level -= round++ > 0) {
                const Plane plane = planeOf(pyramid, levels[level], channels, channel);
                const Fit start = startOn(level, descent);
                FOR_SHARE (i, RayCount)
                    rays[i] = castRay(plane, start.centre + start.radius * directions[i], directions[i], descent.rim,
                                      noiseAtLevel(slopes, level), leastRimSlope(slopes, level), round > 0);
                const Fit trial = fitRim(start, leastRimSlope(slopes, level), directions, rays, &space);
                descent = judgeTrial(descent, trial, level, round == 0, slopes, search.leastScore);
            }

            uint slot;
            if (leadsGroup() && !descent.going)
                listCircle(descent, levels, search, counts, circles, circleList, keys);
            else if (leadsGroup() && claimSlot(counts, descentList, &slot))
                descents[slot] = descent;
        }
    }
}

GROUP_KERNEL void castFinerRays(global const float* restrict pyramid, constant Level* levels, int level, int channels,
                                Box part, global const SlopeLevels* slopes, constant float2* directions,
                                global const uint* counts, global const Descent* descents, List descentList,
                                global Ray* rays)
{
    FOR_EACH_ITEM (i, lengthOf(counts, descentList) * RayCount) {
        const Descent descent = descents[i / RayCount];
        if (!descent.going)
            continue;
        const Fit start = startOn(level, descent);
        const float2 outwards = directions[i % RayCount];
        const float2 onRim = start.centre + start.radius * outwards;
        if (inBox(part, clamp(convert_int2_sat(onRim), (int2)0, levels[level].size - 1)))
            rays[i] = castRay(planeOf(pyramid, levels[level], channels, descent.rim.channel), onRim, outwards,
                              descent.rim, noiseAtLevel(slopes, level), leastRimSlope(slopes, level), true);
    }
}

GROUP_KERNEL void fitFinerRays(constant Level* levels, int level, global const SlopeLevels* slopes,
                               constant float2* directions, Search search, global uint* counts,
                               global Descent* descents, List descentList, global const Ray* castRays,
                               global Candidate* circles, List circleList, global SortKey* keys)
{
    local Ray rays[RayCount];
    local SumSpace space;
    FOR_EACH_GROUP (index, lengthOf(counts, descentList)) {
        Descent descent = descents[index];
        syncGroupGlobally();
        if (!descent.going)
            continue;
        FOR_SHARE (i, RayCount)
            rays[i] = castRays[index * RayCount + i];
        const Fit trial = fitRim(startOn(level, descent), leastRimSlope(slopes, level), directions, rays, &space);
        descent = judgeTrial(descent, trial, level, false, slopes, search.leastScore);
        if (leadsGroup())
            descents[index] = descent;
        if (leadsGroup() && !descent.going)
            listCircle(descent, levels, search, counts, circles, circleList, keys);
        syncGroupGlobally(); // Without this, PoCL 3.1 has every work-item take the leader's branches above.
    }
}

static inline float sameWithin(float radius)
{
    return max(sameCircleDistance, sameCircleShare * radius);
}

// Seen from the own centre, the other rim lies about its excess of radius plus `apart` times a cosine further out.
static inline bool borrowsFrom(Circle own, Circle other, float apart)
{
    const float near = max(borrowingDistance * own.radius, leastBorrowingDistance);
    const float2 cosines = ((float2)(-near, near) - (other.radius - own.radius)) / apart;
    const float2 halfTurns = acospi(clamp(cosines, -1.0F, 1.0F));
    return halfTurns.x - halfTurns.y >= ghostShare * own.score;
}

static inline bool hasBetterTwin(global const Candidate* circles, global const SortKey* byRow, int count, int index)
{
    const Circle own = circles[byRow[index].slot].circle;
    const float merit = circles[byRow[index].slot].merit;
    for (int step = -1; step <= 1; step += 2) {
        for (int i = index + step;
             i >= 0 && i < count && fabs(byRow[i].strength - own.y) < max(sameCircleDistance, own.radius); i += step) {
            const Circle other = circles[byRow[i].slot].circle;
            const float otherMerit = circles[byRow[i].slot].merit;
            const float apart = length((float2)(other.x - own.x, other.y - own.y));
            const bool better = otherMerit > merit || (otherMerit == merit && i < index);
            if (better && apart < max(sameCircleDistance, own.radius) &&
                (apart + fabs(other.radius - own.radius) < sameWithin(min(own.radius, other.radius)) ||
                 borrowsFrom(own, other, apart)))
                return true;
        }
    }
    return false;
}

// Several guesses may end on one circle. The circles come sorted by y, so a work-item need only look at its neighbours.
GROUP_KERNEL void dropTwins(global uint* counts, global const Candidate* circles, global const SortKey* byRow,
                            List list, global Circle* kept, List keptList, global SortKey* keys)
{
    const uint count = lengthOf(counts, list);
    FOR_EACH_ITEM (i, count) {
        uint slot;
        if (!hasBetterTwin(circles, byRow, count, i) && claimSlot(counts, keptList, &slot)) {
            kept[slot] = circles[byRow[i].slot].circle;
            keys[slot] = (SortKey){kept[slot].score, count - i, 0, slot};
        }
    }
}
