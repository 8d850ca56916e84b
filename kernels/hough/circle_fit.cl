// Refines hypotheses into circles. A group takes one hypothesis. The fit starts on the hypothesis's pyramid level, and
// moves to finer levels while the rim stays well above the noise.
//
// A large circle's rim may cross many tiles. So on the tiled levels one kernel casts its rays, each in its own tile,
// and another fits them.

#include "kernels/hough/circle_rim.cl"

// Mirrors Polarity in engine/ops/hough/circle_search.h.
enum { Either, Bright, Dark };

typedef struct {
    float minRadius, maxRadius, minScore;
    int polarity;
} Search;

// The state of a coarse-to-fine fit.
typedef struct {
    Fit fit;
    Hypothesis hypothesis;
    Rim rim;
    int level;
    int isActive;
} Refinement;

typedef struct {
    Circle circle;
    float priority; // Decides which of two duplicates is kept
} Candidate;

static inline Fit startOn(int level, Refinement refinement)
{
    const float zoom = 1 << (refinement.level - level);
    return (Fit){zoom * refinement.fit.centre, zoom * refinement.fit.radius};
}

// Accepts or rejects the fit tried on `level`, and decides whether to continue.
static inline Refinement evaluateTrial(Refinement refinement, Fit trial, int level, bool isFirst,
                                       global const GradientStats* gradientStats, float minScore)
{
    const Centre origin = refinement.hypothesis.centre;
    const float zoom = 1 << (origin.level - level);
    if (!(distance(trial.centre, zoom * (float2)(origin.x, origin.y)) + fabs(trial.radius) <= zoom * MaxFitExtent))
        trial.score = 0;
    refinement.isActive =
        startOn(level, refinement).radius <= largeRadius || trial.score >= finerScoreRatio * refinement.fit.score;
    if (refinement.isActive) {
        refinement.fit = trial;
        refinement.level = level;
    }
    const bool finerHelps = level > 0 && (refinement.rim.isRing ||
                                          (trial.gradient >= clearRimToNoise * noiseAtLevel(gradientStats, level - 1) &&
                                           trial.variance <= maxRimVariance));
    refinement.isActive = refinement.isActive && trial.score >= continueScoreRatio * minScore && trial.radius > 1 &&
                          (isFirst || finerHelps);
    return refinement;
}

static inline void appendCircle(Refinement refinement, constant PyramidLevel* levels, Search search,
                                global uint* counts, global Candidate* circles, List list, global SortKey* keys)
{
    // Blur shifts a curved edge inwards by variance / 2r. The central difference itself adds 1/3 to the variance.
    const Fit fit = refinement.fit;
    const bool isRing = refinement.rim.isRing;
    const float scale = 1 << refinement.level;
    const float radius =
        scale * (fit.radius + (isRing ? edgeSigma * edgeSigma : max(fit.variance - 1.0F / 3, 0.0F)) / (2 * fit.radius));
    const bool isSound =
        fit.significance >= minSignificance && (!isRing || refinement.level == 0 || fit.radius >= minCoarseRingRadius);
    uint slot;
    if (isSound && fit.score >= nearMissScoreRatio * search.minScore && radius >= search.minRadius &&
        radius <= search.maxRadius && claimSlot(counts, list, &slot)) {
        const Centre origin = refinement.hypothesis.centre;
        circles[slot] = (Candidate){{scale * fit.centre.x, scale * fit.centre.y, radius, fit.score},
                                    fit.score * (isRing && fit.score >= search.minScore ? ringPreference : 1)};
        keys[slot] = (SortKey){scale * fit.centre.y, origin.y * levels[origin.level].size.x + origin.x,
                               isRing << 24 | origin.level << 16 | (uint)(256 * refinement.hypothesis.radius), slot};
    }
}

// `pyramid` holds the levels from `finest` on. A fit that needs finer levels is appended to `refinements`.
KERNEL_1D void fitCircles(global const float* restrict pyramid, constant PyramidLevel* levels, int finest, int channels,
                          global const GradientStats* gradientStats, constant float2* directions, Search search,
                          global uint* counts, global const Hypothesis* hypotheses, List hypothesisList,
                          global Refinement* refinements, List refinementList, global Candidate* circles,
                          List circleList, global SortKey* keys)
{
    local Ray rays[RayCount];
    local ReduceScratch scratch;
    FOR_EACH_GROUP (index, lengthOf(counts, hypothesisList)) {
        const Hypothesis hypothesis = hypotheses[index];
        const PyramidLevel own = levels[hypothesis.centre.level];
        const Fit initial = {(float2)(hypothesis.centre.x, hypothesis.centre.y), hypothesis.radius};

        int channel = 0;
        const float2 outward =
            outwardGradients(pyramid, own, channels, initial.centre, initial.radius, directions, &scratch, &channel);
        const float rimGradient = outward.x;
        const float sign = rimGradient < 0 ? -1 : 1;
        const bool glows = isGlow(planeOf(pyramid, own, channels, channel), initial, rimGradient, directions, &scratch);
        const int oppositeEdge =
            oppositeEdgeOf(planeOf(pyramid, own, channels, channel), initial, rimGradient, directions, &scratch);

        for (int isRing = 0; !glows && isRing <= (oppositeEdge != 0); ++isRing) {
            // At its inner edge, a ring has the opposite polarity.
            const float turn = isRing && oppositeEdge > 0 ? -1 : 1;
            const bool wanted = search.polarity == Either || (search.polarity == Bright) == (turn * outward.y < 0);
            Refinement refinement = {
                initial, hypothesis, {channel, turn * sign, isRing}, hypothesis.centre.level, wanted};
            refinement.fit.radius += 0.5F * isRing * oppositeEdge;

            // The hypothesis's own level gets two iterations, since the first starts up to a pixel off.
            for (int round = 0, level = refinement.level; refinement.isActive && level >= finest;
                 level -= round++ > 0) {
                const Plane plane = planeOf(pyramid, levels[level], channels, channel);
                const Fit start = startOn(level, refinement);
                FOR_LOCAL (i, RayCount)
                    rays[i] =
                        castRay(plane, start.centre + start.radius * directions[i], directions[i], refinement.rim,
                                noiseAtLevel(gradientStats, level), minRimGradient(gradientStats, level), round > 0);
                const Fit trial = fitRim(start, minRimGradient(gradientStats, level), directions, rays, &scratch);
                refinement = evaluateTrial(refinement, trial, level, round == 0, gradientStats, search.minScore);
            }

            uint slot;
            if (isGroupLeader() && !refinement.isActive)
                appendCircle(refinement, levels, search, counts, circles, circleList, keys);
            else if (isGroupLeader() && claimSlot(counts, refinementList, &slot))
                refinements[slot] = refinement;
        }
    }
}

KERNEL_1D void castFinerRays(global const float* restrict pyramid, constant PyramidLevel* levels, int level,
                             int channels, Box part, global const GradientStats* gradientStats,
                             constant float2* directions, global const uint* counts,
                             global const Refinement* refinements, List refinementList, global Ray* rays)
{
    FOR_EACH_ITEM (i, lengthOf(counts, refinementList) * RayCount) {
        const Refinement refinement = refinements[i / RayCount];
        if (!refinement.isActive)
            continue;
        const Fit start = startOn(level, refinement);
        const float2 outwards = directions[i % RayCount];
        const float2 onRim = start.centre + start.radius * outwards;
        if (inBox(part, clamp(convert_int2_sat(onRim), (int2)0, levels[level].size - 1)))
            rays[i] =
                castRay(planeOf(pyramid, levels[level], channels, refinement.rim.channel), onRim, outwards,
                        refinement.rim, noiseAtLevel(gradientStats, level), minRimGradient(gradientStats, level), true);
    }
}

KERNEL_1D void fitFinerRays(constant PyramidLevel* levels, int level, global const GradientStats* gradientStats,
                            constant float2* directions, Search search, global uint* counts,
                            global Refinement* refinements, List refinementList, global const Ray* castRays,
                            global Candidate* circles, List circleList, global SortKey* keys)
{
    local Ray rays[RayCount];
    local ReduceScratch scratch;
    FOR_EACH_GROUP (index, lengthOf(counts, refinementList)) {
        Refinement refinement = refinements[index];
        syncGroupGlobal();
        if (!refinement.isActive)
            continue;
        FOR_LOCAL (i, RayCount)
            rays[i] = castRays[index * RayCount + i];
        const Fit trial =
            fitRim(startOn(level, refinement), minRimGradient(gradientStats, level), directions, rays, &scratch);
        refinement = evaluateTrial(refinement, trial, level, false, gradientStats, search.minScore);
        if (isGroupLeader())
            refinements[index] = refinement;
        if (isGroupLeader() && !refinement.isActive)
            appendCircle(refinement, levels, search, counts, circles, circleList, keys);
        syncGroupGlobal(); // Without this, PoCL 3.1 has every work-item take the leader's branches above.
    }
}

static inline float duplicateDistance(float radius)
{
    return max(sameCircleDistance, sameCircleRatio * radius);
}

// Seen from this circle's centre, the other rim lies further out by about the radius difference plus `apart` times a
// cosine.
static inline bool sharesRimWith(Circle own, Circle other, float apart)
{
    const float near = max(sharedRimToRadius * own.radius, minSharedRimDistance);
    const float2 cosines = ((float2)(-near, near) - (other.radius - own.radius)) / apart;
    const float2 halfTurns = acospi(clamp(cosines, -1.0F, 1.0F));
    return halfTurns.x - halfTurns.y >= sharedRimRatio * own.score;
}

static inline bool hasBetterDuplicate(global const Candidate* circles, global const SortKey* byRow, int count,
                                      int index)
{
    const Circle own = circles[byRow[index].slot].circle;
    const float priority = circles[byRow[index].slot].priority;
    for (int step = -1; step <= 1; step += 2) {
        for (int i = index + step;
             i >= 0 && i < count && fabs(byRow[i].strength - own.y) < max(sameCircleDistance, own.radius); i += step) {
            const Circle other = circles[byRow[i].slot].circle;
            const float otherPriority = circles[byRow[i].slot].priority;
            const float apart = length((float2)(other.x - own.x, other.y - own.y));
            const bool better = otherPriority > priority || (otherPriority == priority && i < index);
            if (better && apart < max(sameCircleDistance, own.radius) &&
                (apart + fabs(other.radius - own.radius) < duplicateDistance(min(own.radius, other.radius)) ||
                 sharesRimWith(own, other, apart)))
                return true;
        }
    }
    return false;
}

// Several hypotheses may converge on one circle. The circles are sorted by y, so a work-item checks only its
// neighbours.
KERNEL_1D void dropDuplicates(global uint* counts, global const Candidate* circles, global const SortKey* byRow,
                              List list, global Circle* kept, List keptList, global SortKey* keys)
{
    const uint count = lengthOf(counts, list);
    FOR_EACH_ITEM (i, count) {
        uint slot;
        if (!hasBetterDuplicate(circles, byRow, count, i) && claimSlot(counts, keptList, &slot)) {
            kept[slot] = circles[byRow[i].slot].circle;
            keys[slot] = (SortKey){kept[slot].score, count - i, 0, slot};
        }
    }
}
