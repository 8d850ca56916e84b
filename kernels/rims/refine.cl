// Refines hypotheses into rims. A group takes one hypothesis. The fit starts on the hypothesis's pyramid level, and
// moves to finer levels while the rim stays round there.
//
// A large rim may cross many tiles. So on the tiled levels one kernel casts its rays, each in its own tile, and another
// fits them.

#include "kernels/rims/fit.cl"

typedef struct {
    Rim rim;
    Centre centre;
    int channel;
    float bestScore;
    int isActive;
} Refinement;

// The outline in the pixels of another level.
static inline Outline movedTo(int level, Outline outline, int from, constant PyramidLevel* levels)
{
    const float zoom = (float)(1 << from) / (1 << level);
    const float2 shift = (levels[from].origin - levels[level].origin) / (1 << level);
    return (Outline){zoom * outline.x + shift.x, zoom * outline.y + shift.y, zoom * outline.radius,
                     zoom * outline.stretch, zoom * outline.shear};
}

// Whether the outline is a usable ellipse that has stayed near its hypothesis, and so within the tile's halo.
static inline bool isPlausible(Outline outline, int level, Centre centre, RimModel model, constant PyramidLevel* levels)
{
    const Outline coarse = movedTo(centre.level, outline, level, levels);
    const float minor = outline.radius - elongationOf(outline);
    return minor > minSemiAxis && outline.radius + elongationOf(outline) < model.maxAspect * minor &&
           distance((float2)(coarse.x, coarse.y), (float2)(centre.x, centre.y)) + coarse.radius +
                   elongationOf(coarse) <=
               model.maxExtent;
}

static inline bool isTooSmallToDecide(Rim rim)
{
    return rim.level > 0 && rim.outline.radius < minDecidingRadius;
}

// Accepts or rejects the fit tried on `level`, and decides whether to continue.
static inline Refinement evaluateTrial(Refinement refinement, Rim trial, int level, RimModel model,
                                       constant PyramidLevel* levels)
{
    const float toKeep = isTooSmallToDecide(refinement.rim) ? 0 : refinement.bestScore;
    const bool isRim =
        isPlausible(trial.outline, level, refinement.centre, model, levels) && trial.score >= model.minScore;
    if (!isRim || trial.score < finerScoreRatio * toKeep) {
        refinement.isActive = isRim && level > 0 && level == refinement.rim.level - 1;
        return refinement;
    }
    trial.level = level;
    trial.isBright = refinement.rim.isBright;
    trial.runsOn = refinement.rim.runsOn;
    refinement.rim = trial;
    refinement.bestScore = max(toKeep, trial.score);
    refinement.isActive = level > 0 && (isTooSmallToDecide(trial) || trial.variance <= maxRimVariance);
    return refinement;
}

static inline void appendRim(Rim rim, constant PyramidLevel* levels, global const GradientStats* gradientStats,
                             global uint* counts, global Rim* rims, List list)
{
    uint slot;
    if (rim.significance >= minSignificance && !isTooSmallToDecide(rim) && claimSlot(counts, list, &slot)) {
        rim.outline = movedTo(0, rim.outline, rim.level, levels);
        rim.gradient /= max(gradientStats->contrast, FLT_MIN);
        rims[slot] = rim;
    }
}

// Chooses the channel in which the rim is strongest, and finds whether it is bright over all channels.
static inline void chooseChannel(global const float* pyramid, PyramidLevel level, int channels,
                                 constant float2* directions, local ReduceScratch* scratch, Refinement* refinement)
{
    const Outline outline = refinement->rim.outline;
    float strongest = -INFINITY;
    float total = 0;
    // One reduction serves eight channels.
    for (int first = 0; first < channels; first += 8) {
        const int count = min(channels - first, 8);
        float gradients[8] = {0};
        FOR_LOCAL (i, RayCount) {
            for (int channel = 0; channel < count; ++channel)
                gradients[channel] += gradientOrZero(planeOf(pyramid, level, channels, first + channel),
                                                     pointOn(outline, directions[i]), normalOn(outline, directions[i]));
        }
        vstore8(groupReduceSum(vload8(0, gradients), scratch), 0, gradients);
        for (int channel = 0; channel < count; ++channel) {
            total += gradients[channel];
            if (refinement->rim.sign * gradients[channel] > strongest) {
                strongest = refinement->rim.sign * gradients[channel];
                refinement->channel = first + channel;
            }
        }
    }
    refinement->rim.isBright = total < 0;
}

static inline bool isSupported(Rim rim, int ray)
{
    return (ray & 32 ? rim.support[1] : rim.support[0]) >> (ray & 31) & 1;
}

// Whether the rim ends near this ray, and its edge continues along the tangent. `turn` is 1 for clockwise, or -1.
static inline bool runsOnFrom(Plane plane, Rim rim, int ray, float2 unit, int turn)
{
    if (!isSupported(rim, ray) || isSupported(rim, ray + turn * NearGapRays) ||
        isSupported(rim, ray + turn * FarGapRays))
        return false;
    const float2 outwards = normalOn(rim.outline, unit);
    bool runsOn = true;
    for (int probe = 0; probe < 2; ++probe) {
        const float along = turn * (probe ? farTangentProbe : nearTangentProbe) * rim.outline.radius;
        const float2 position = pointOn(rim.outline, unit) + along * tangentOf(outwards);
        const float gradient = rim.sign * gradientAlong(plane, position, outwards);
        runsOn &= gradient > minTangentGradientRatio * rim.gradient &&
                  fabs(gradientAlong(plane, position, tangentOf(outwards))) < maxTangentSkew * gradient;
    }
    return runsOn;
}

// Looks beside the rim: it rejects a glow, and notes an edge that runs on.
static inline void checkSurroundings(Plane plane, constant float2* directions, local ReduceScratch* scratch,
                                     Refinement* refinement)
{
    const Rim rim = refinement->rim;
    const float probe = max(glowProbeToRadius * rim.outline.radius, rim.level < SmallBeadLevels ? minGlowProbe : 0);
    float8 sums = 0;
    FOR_LOCAL (i, RayCount) {
        const float2 onRim = pointOn(rim.outline, directions[i]);
        const float2 outwards = normalOn(rim.outline, directions[i]);
        sums.s0 += gradientOrZero(plane, onRim, outwards);
        sums.s1 += gradientOrZero(plane, onRim - probe * outwards, outwards);
        sums.s2 += gradientOrZero(plane, onRim + probe * outwards, outwards);
        sums.s3 += runsOnFrom(plane, rim, i, directions[i], 1) || runsOnFrom(plane, rim, i, directions[i], -1);
    }
    sums = groupReduceSum(sums, scratch);
    refinement->rim.runsOn = sums.s3 > 0;
    // Capped, so that another rim nearby does not make this one look like a glow.
    const float2 fractions = fmin(sums.s12 / sums.s0, 1.0F);
    if (fractions.x + fractions.y > 2 * glowGradientRatio) {
        refinement->rim.significance = 0;
        refinement->isActive = false;
    }
}

// `pyramid` holds the levels from `finest` on. A fit that needs finer levels is appended to `refinements`.
KERNEL_1D void refineHypotheses(global const float* restrict pyramid, constant PyramidLevel* levels, int finest,
                                int channels, global const GradientStats* gradientStats, constant float2* directions,
                                RimModel model, global uint* counts, global const Hypothesis* hypotheses,
                                List hypothesisList, global Refinement* refinements, List refinementList,
                                global Rim* rims, List rimList)
{
    local Ray rays[RayCount];
    local ReduceScratch scratch;
    FOR_EACH_GROUP (index, lengthOf(counts, hypothesisList)) {
        const Hypothesis hypothesis = hypotheses[index];
        const Centre centre = hypothesis.centre;
        Refinement refinement = {.rim = {.outline = hypothesis.outline,
                                         .level = centre.level,
                                         .sign = hypothesis.sign,
                                         .isBright = hypothesis.sign < 0},
                                 .centre = centre,
                                 .isActive = true};
        if (channels > 1)
            chooseChannel(pyramid, levels[centre.level], channels, directions, &scratch, &refinement);

        // The hypothesis's own level gets a rough fit first, since it starts a pixel or two off.
        for (int round = 0, level = centre.level; refinement.isActive && level >= finest; level -= round++ > 0) {
            const Plane plane = planeOf(pyramid, levels[level], channels, refinement.channel);
            const Outline start = movedTo(level, refinement.rim.outline, refinement.rim.level, levels);
            const EdgeSearch search = edgeSearchOn(level, gradientStats, hypothesis.sign, round == 0);
            FOR_LOCAL (i, RayCount)
                rays[i] = castRay(plane, start, directions[i], search);
            const Rim trial = fitRim(start, search, model, directions, rays, &scratch);
            if (round == 0) {
                refinement.rim.outline = trial.outline;
                refinement.isActive = isPlausible(trial.outline, level, centre, model, levels) &&
                                      trial.score >= inOctave(model.minRoughScore, centre.octave);
                continue;
            }
            refinement = evaluateTrial(refinement, trial, level, model, levels);
            if (round == 1 && refinement.rim.score > 0)
                checkSurroundings(plane, directions, &scratch, &refinement);
        }

        uint slot;
        if (isGroupLeader() && !refinement.isActive)
            appendRim(refinement.rim, levels, gradientStats, counts, rims, rimList);
        else if (isGroupLeader() && claimSlot(counts, refinementList, &slot))
            refinements[slot] = refinement;
    }
}

KERNEL_1D void castFinerRays(global const float* restrict pyramid, constant PyramidLevel* levels, int level,
                             int channels, global const GradientStats* gradientStats, constant float2* directions,
                             global const uint* counts, global const Refinement* refinements, List refinementList,
                             global Ray* rays)
{
    FOR_EACH_ITEM (i, lengthOf(counts, refinementList) * RayCount) {
        const Refinement refinement = refinements[i / RayCount];
        if (!refinement.isActive)
            continue;
        const Outline start = movedTo(level, refinement.rim.outline, refinement.rim.level, levels);
        const float2 unit = directions[i % RayCount];
        if (inBox(levels[level].core, clamp(convert_int2_sat(pointOn(start, unit)), (int2)0, levels[level].size - 1)))
            rays[i] = castRay(planeOf(pyramid, levels[level], channels, refinement.channel), start, unit,
                              edgeSearchOn(level, gradientStats, refinement.rim.sign, false));
    }
}

KERNEL_1D void fitFinerRays(constant PyramidLevel* levels, int level, global const GradientStats* gradientStats,
                            constant float2* directions, RimModel model, global uint* counts,
                            global Refinement* refinements, List refinementList, global const Ray* castRays,
                            global Rim* rims, List rimList)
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
        const Rim trial =
            fitRim(movedTo(level, refinement.rim.outline, refinement.rim.level, levels),
                   edgeSearchOn(level, gradientStats, refinement.rim.sign, false), model, directions, rays, &scratch);
        refinement = evaluateTrial(refinement, trial, level, model, levels);
        if (isGroupLeader())
            refinements[index] = refinement;
        if (isGroupLeader() && !refinement.isActive)
            appendRim(refinement.rim, levels, gradientStats, counts, rims, rimList);
        syncGroupGlobal(); // Without this, PoCL 3.1 has every work-item take the leader's branches above.
    }
}
