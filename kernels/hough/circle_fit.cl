// Turns guesses into circles: examines each rim, fits it to sub-pixel edges, and scores it.
//
// A group takes one guess, and a work-item one ray across its rim. A ray finds the steepest step near the rim, and the
// group fits the centre and radius to those steps with Tukey's weights. The fit starts on the guess's own level of the
// pyramid and moves to finer ones for as long as the rim stands clear of the noise.

#include "kernels/hough/circle_pyramid.cl"

// As Polarity in engine/ops/hough/circle_search.h.
enum { Either, Bright, Dark };

typedef struct {
    global const float* samples;
    int width, height;
} Plane;

typedef struct {
    float offset;   // Of the edge from the circle, outwards
    float slope;    // 0 if the ray found no edge that faces the centre, and -1 if it lies outside the picture
    float variance; // Of the blur across the edge
} Ray;

typedef struct {
    float2 centre;
    float radius;
    float score, slope, variance;
} Fit;

static inline Plane planeOf(global const float* pyramid, Level level, int channels, int channel)
{
    return (Plane){pyramid + (level.start * channels + channel * level.width * level.height), level.width,
                   level.height};
}

static inline float valueAt(Plane plane, float2 place)
{
    const float x = clamp(place.x, 0.0F, plane.width - 1.0F);
    const float y = clamp(place.y, 0.0F, plane.height - 1.0F);
    const int left = (int)x;
    const int top = (int)y;
    const int right = min(left + 1, plane.width - 1);
    global const float* upper = plane.samples + top * plane.width;
    global const float* lower = plane.samples + min(top + 1, plane.height - 1) * plane.width;
    const float above = upper[left] + (x - left) * (upper[right] - upper[left]);
    const float below = lower[left] + (x - left) * (lower[right] - lower[left]);
    return above + (y - top) * (below - above);
}

static inline float slopeAlong(Plane plane, float2 place, float2 direction)
{
    return 0.5F * (valueAt(plane, place + direction) - valueAt(plane, place - direction));
}

// `sign` is 1 where the picture brightens outwards, and -1 where it darkens.
static inline Ray castRay(Plane plane, float2 onRim, float2 outwards, float sign, float noise, float leastSlope)
{
    if (!(onRim.x >= 1 && onRim.y >= 1 && onRim.x <= plane.width - 2 && onRim.y <= plane.height - 2))
        return (Ray){0, -1, 0};

    float profile[2 * RayReach + 5];
#pragma unroll
    for (int i = 0; i < 2 * RayReach + 5; ++i)
        profile[i] = 0.5F * sign * valueAt(plane, onRim + (i - RayReach - 2) * outwards);

    float3 peak = (float3)(0, leastSlope, 0);
    int peakStep = RayReach + 1;
#pragma unroll
    for (int i = 0; i <= 2 * RayReach; ++i) {
        const float3 slopes =
            (float3)(profile[i + 2] - profile[i], profile[i + 3] - profile[i + 1], profile[i + 4] - profile[i + 2]);
        if (slopes.y > peak.y && slopes.y > slopes.x && slopes.y >= slopes.z) {
            peak = slopes;
            peakStep = i - RayReach;
        }
    }
    if (peakStep > RayReach)
        return (Ray){0, 0, 0};

    // A blurred step's slope is a Gaussian, so its logarithm is a parabola, which gives both its place and its width.
    const float before = log(max(peak.x / peak.y, 0.1F));
    const float after = log(max(peak.z / peak.y, 0.1F));
    const float variance = -1 / min(before + after, -1 / (4 * bluntestRim));
    const float offset = peakStep + clamp(0.5F * (after - before) * variance, -0.5F, 0.5F);
    const float sideways = slopeAlong(plane, onRim + offset * outwards, (float2)(-outwards.y, outwards.x));
    const bool facesCentre = fabs(sideways) <= rimSkew * peak.y + skewToNoise * noise;
    return (Ray){offset, facesCentre ? peak.y : 0, variance};
}

// Solves offset = change.z + change.xy · outwards by least squares, from the sums that fitRim gathers.
static inline float3 solveChange(float8 sums)
{
    if (sums.s0 < 3)
        return 0;
    const float2 mean = sums.s12 / sums.s0;
    const float meanOffset = sums.s5 / sums.s0;
    // A little damping keeps a short arc from flinging its centre away.
    const float damping = 1e-4F * sums.s0;
    const float xx = sums.s3 - sums.s1 * mean.x + damping;
    const float xy = sums.s4 - sums.s1 * mean.y;
    const float yy = sums.s0 - sums.s3 - sums.s2 * mean.y + damping;
    const float2 pull = sums.s67 - sums.s12 * meanOffset;
    const float2 shift = (float2)(yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x) / (xx * yy - xy * xy);
    return (float3)(shift, meanOffset - dot(shift, mean));
}

static inline Fit fitRim(Plane plane, Fit fit, float sign, float noise, float leastSlope, constant float2* directions,
                         local Ray* rays, local SumSpace* space)
{
    // A work-item only ever reads the rays that it cast, so they need no barrier.
    FOR_SHARE (i, RayCount)
        rays[i] = castRay(plane, fit.centre + fit.radius * directions[i], directions[i], sign, noise, leastSlope);

    const float tolerance = max(rimTolerance, rimToleranceToRadius * fit.radius);
    float3 change = 0;
    for (int leniency = 4; leniency > 1; --leniency) {
        float8 sums = 0;
        FOR_SHARE (i, RayCount) {
            const float2 n = directions[i];
            const float miss = (rays[i].offset - change.z - dot(change.xy, n)) / (leniency * tolerance);
            const float root = rays[i].slope > 0 ? max(1 - miss * miss, 0.0F) : 0;
            sums += root * root * (float8)(1, n, n.x * n, rays[i].offset * (float3)(1, n));
        }
        change = solveChange(sumOverGroup(sums, space));
    }

    // The first count finds how steep the rim is, weighted by its own steepness; the second leaves the faint rays out.
    float8 tally = 0;
    for (int count = 0; count < 2; ++count) {
        const float faintest = tally.s1 > 0 ? faintestRimShare * tally.s4 / tally.s1 : 0;
        tally = 0;
        FOR_SHARE (i, RayCount) {
            const Ray ray = rays[i];
            tally.s3 += ray.slope >= 0;
            if (ray.slope > faintest && fabs(ray.offset - change.z - dot(change.xy, directions[i])) <= tolerance)
                tally.s0124 += (float4)(1, ray.slope, ray.variance, ray.slope * ray.slope);
        }
        tally = sumOverGroup(tally, space);
    }
    const float supporters = max(tally.s0, 1.0F);
    const float slope = tally.s1 / supporters;
    const float counted =
        slope >= cutRimToLeastSlope * leastSlope ? max(tally.s3, leastVisibleShare * RayCount) : RayCount;
    return (Fit){fit.centre + change.xy, fit.radius + change.z, tally.s0 / counted, slope, tally.s2 / supporters};
}

// The outward slope summed round a ring, for each of up to three channels.
static inline float3 outwardSlopes(global const float* pyramid, Level level, int channels, float2 centre, float radius,
                                   constant float2* directions, local SumSpace* space)
{
    float slopes[8] = {0};
    FOR_SHARE (i, RayCount) {
        for (int channel = 0; channel < channels; ++channel) {
            slopes[channel] +=
                slopeAlong(planeOf(pyramid, level, channels, channel), centre + radius * directions[i], directions[i]);
        }
    }
    return sumOverGroup(vload8(0, slopes), space).s012;
}

static inline bool isGlow(Plane plane, Fit fit, float rimSlope, constant float2* directions, local SumSpace* space)
{
    const float probe = max(glowProbeToRadius * fit.radius, leastGlowProbe);
    float8 slopes = 0;
    FOR_SHARE (i, RayCount) {
        slopes.s0 += slopeAlong(plane, fit.centre + (fit.radius - probe) * directions[i], directions[i]);
        slopes.s1 += slopeAlong(plane, fit.centre + (fit.radius + probe) * directions[i], directions[i]);
    }
    // Capped, so that one more rim nearby does not make a glow of this one.
    const float2 shares = min(sumOverGroup(slopes, space).s01 / rimSlope, 1.0F);
    return shares.x + shares.y > 2 * glowSlope;
}

GROUP_KERNEL void fitCircles(global const float* restrict pyramid, constant Level* levels, int channels,
                             global const SlopeLevels* slopes, constant float2* directions, float leastRadius,
                             float mostRadius, float leastScore, int polarity, global uint* counts,
                             global const Guess* guesses, List guessList, global Circle* circles, List circleList,
                             global SortKey* keys)
{
    local Ray rays[RayCount];
    local SumSpace space;
    FOR_EACH_GROUP (index, lengthOf(counts, guessList)) {
        const Guess guess = guesses[index];
        int level = guess.centre.level;
        Fit fit = {(float2)(guess.centre.x, guess.centre.y), guess.radius, 0, 0, 0};

        const float3 outward =
            outwardSlopes(pyramid, levels[level], channels, fit.centre, fit.radius, directions, &space);
        const float3 size = fabs(outward);
        const int channel = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        const float rimSlope = channel == 0 ? outward.x : channel == 1 ? outward.y : outward.z;
        const float sign = rimSlope < 0 ? -1 : 1;
        const bool glows =
            isGlow(planeOf(pyramid, levels[level], channels, channel), fit, rimSlope, directions, &space);
        const bool wanted = polarity == Either || (polarity == Bright) == (outward.x + outward.y + outward.z < 0);

        // The guess's own level gets two rounds, since the first starts up to a pixel off.
        bool going = wanted && !glows;
        for (int round = 0; going; ++round) {
            const int trialLevel = round < 2 ? level : level - 1;
            const float zoom = 1 << (level - trialLevel);
            const Fit start = {zoom * fit.centre, zoom * fit.radius, 0, 0, 0};
            const Fit trial =
                fitRim(planeOf(pyramid, levels[trialLevel], channels, channel), start, sign,
                       noiseAtLevel(slopes, trialLevel), leastRimSlope(slopes, trialLevel), directions, rays, &space);
            going = start.radius <= strictestRadius || trial.score >= keptShare * fit.score;
            if (going) {
                fit = trial;
                level = trialLevel;
            }
            const bool finerHelps = level > 0 && fit.slope >= clearRimToNoise * noiseAtLevel(slopes, level - 1) &&
                                    fit.variance <= bluntestRim;
            going = going && fit.score >= 0.5F * leastScore && fit.radius > 1 && (round == 0 || finerHelps);
        }

        // Blur draws a curved edge inwards by variance / 2r. A third of the variance is the central difference's own.
        const float scale = 1 << level;
        const float radius = scale * (fit.radius + max(fit.variance - 1.0F / 3, 0.0F) / (2 * fit.radius));
        uint slot;
        if (leadsGroup() && fit.score >= leastScore && radius >= leastRadius && radius <= mostRadius &&
            claimSlot(counts, circleList, &slot)) {
            const Level own = levels[guess.centre.level];
            circles[slot] = (Circle){scale * fit.centre.x, scale * fit.centre.y, radius, fit.score};
            keys[slot] = (SortKey){circles[slot].y, own.start + guess.centre.y * own.width + guess.centre.x,
                                   as_uint(guess.radius), slot};
        }
    }
}

static inline float sameWithin(float radius)
{
    return max(sameCircleDistance, sameCircleShare * radius);
}

static inline bool hasBetterTwin(global const Circle* circles, global const SortKey* byRow, int count, int index)
{
    const Circle own = circles[byRow[index].slot];
    for (int step = -1; step <= 1; step += 2) {
        for (int i = index + step; i >= 0 && i < count && fabs(byRow[i].strength - own.y) < sameWithin(own.radius);
             i += step) {
            const Circle other = circles[byRow[i].slot];
            const float apart = length((float2)(other.x - own.x, other.y - own.y)) + fabs(other.radius - own.radius);
            const bool better = other.score > own.score || (other.score == own.score && i < index);
            if (better && apart < sameWithin(min(own.radius, other.radius)))
                return true;
        }
    }
    return false;
}

// Several guesses may end on one circle. The circles come sorted by y, so a work-item need only look at its neighbours.
GROUP_KERNEL void dropTwins(global uint* counts, global const Circle* circles, global const SortKey* byRow, List list,
                            global Circle* kept, List keptList, global SortKey* keys)
{
    const uint count = lengthOf(counts, list);
    FOR_EACH_ITEM (i, count) {
        uint slot;
        if (!hasBetterTwin(circles, byRow, count, i) && claimSlot(counts, keptList, &slot)) {
            kept[slot] = circles[byRow[i].slot];
            keys[slot] = (SortKey){kept[slot].score, count - i, 0, slot};
        }
    }
}
