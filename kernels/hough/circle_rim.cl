// Fits one circle's rim. A work-item casts one ray across it to find the strongest nearby edge, and the group fits the
// centre and radius to those edges with Tukey weights.

#include "kernels/hough/circle_pyramid.cl"

typedef struct {
    global const float* samples;
    Box stored;
    int2 size;
} Plane;

typedef struct {
    float offset;   // Of the rim from the circle, outwards
    float gradient; // 0 if the ray found no rim that faces the centre, and -1 outside the image or in missing data
    float variance; // Of the blur across the rim
    float clutter;  // The mean square root of the gradients beside the rim
} Ray;

typedef struct {
    float2 centre;
    float radius;
    float score, gradient, variance, significance;
} Fit;

// The kind of rim to look for. `sign` is 1 for an edge that brightens outwards or a dark ring, and otherwise -1.
typedef struct {
    int channel;
    float sign;
    int isRing;
} Rim;

static inline Plane planeOf(global const float* pyramid, PyramidLevel level, int channels, int channel)
{
    const int2 stored = extentOf(level.stored);
    return (Plane){pyramid + (level.start * channels + channel * stored.x * stored.y), level.stored, level.size};
}

// Two instructions on a CPU, where clamp() takes ten. NaN becomes zero.
static inline float clampFromZero(float upper, float value)
{
    const float positive = value > 0 ? value : 0;
    return positive < upper ? positive : upper;
}

static inline float valueAt(Plane plane, float2 position)
{
    const int2 stored = extentOf(plane.stored);
    const float x = clampFromZero(stored.x - 1, position.x - plane.stored.x);
    const float y = clampFromZero(stored.y - 1, position.y - plane.stored.y);
    const int left = (int)x;
    const int top = (int)y;
    const int right = min(left + 1, stored.x - 1);
    global const float* upper = plane.samples + top * stored.x;
    global const float* lower = plane.samples + min(top + 1, stored.y - 1) * stored.x;
    const float above = upper[left] + (x - left) * (upper[right] - upper[left]);
    const float below = lower[left] + (x - left) * (lower[right] - lower[left]);
    return above + (y - top) * (below - above);
}

static inline float gradientAlong(Plane plane, float2 position, float2 direction)
{
    return 0.5F * (valueAt(plane, position + direction) - valueAt(plane, position - direction));
}

// Missing data counts as zero.
static inline float gradientOrZero(Plane plane, float2 position, float2 direction)
{
    const float gradient = gradientAlong(plane, position, direction);
    return isnan(gradient) ? 0 : gradient;
}

static inline float clutterBeside(Plane plane, float2 onRim, float2 outwards)
{
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const float offset = (i < 2 ? NearClutter : FarClutter) * (i % 2 ? 1 : -1);
        sum += sqrt(fabs(gradientOrZero(plane, onRim + offset * outwards, (float2)(-outwards.y, outwards.x))));
    }
    return sum / 4;
}

// Across a ring, the gradient rises as brightness does across an edge, so one search serves both. The clutter takes
// nearly half of the samples, so it is measured only if this may be the fit's last iteration.
static inline Ray castRay(Plane plane, float2 onRim, float2 outwards, Rim rim, float noise, float minGradient,
                          bool mayBeLast)
{
    if (!(onRim.x >= 1 && onRim.y >= 1 && onRim.x <= plane.size.x - 2 && onRim.y <= plane.size.y - 2))
        return (Ray){0, -1, 0, 0};
    const float clutter = mayBeLast ? clutterBeside(plane, onRim, outwards) : 0;

    float profile[2 * RaySearchRadius + 5];
#pragma unroll
    for (int i = 0; i < 2 * RaySearchRadius + 5; ++i) {
        const float2 position = onRim + (i - RaySearchRadius - 2) * outwards;
        profile[i] =
            0.5F * rim.sign * (rim.isRing ? gradientAlong(plane, position, outwards) : valueAt(plane, position));
    }

    if (isnan(profile[RaySearchRadius] + profile[RaySearchRadius + 2] + profile[RaySearchRadius + 4]))
        return (Ray){0, -1, 0, 0};

    float3 peak = (float3)(0, minGradient, 0);
    int peakStep = RaySearchRadius + 1;
#pragma unroll
    for (int i = 0; i <= 2 * RaySearchRadius; ++i) {
        const float3 gradients =
            (float3)(profile[i + 2] - profile[i], profile[i + 3] - profile[i + 1], profile[i + 4] - profile[i + 2]);
        if (gradients.y > peak.y && gradients.y > gradients.x && gradients.y >= gradients.z) {
            peak = gradients;
            peakStep = i - RaySearchRadius;
        }
    }
    if (peakStep > RaySearchRadius)
        return (Ray){0, 0, 0, clutter};

    // A blurred edge's gradient is a Gaussian, so its logarithm is a parabola, which gives the position and the width.
    const float before = log(fmax(peak.x / peak.y, 0.1F));
    const float after = log(fmax(peak.z / peak.y, 0.1F));
    const float variance = -1 / fmin(before + after, -1 / (4 * maxRimVariance));
    const float offset = peakStep + clamp(0.5F * (after - before) * variance, -0.5F, 0.5F);
    const float2 found = onRim + offset * outwards;
    if (rim.isRing) {
        const float inner = -rim.sign * gradientAlong(plane, found - ringEdgeOffset * outwards, outwards);
        const float outer = rim.sign * gradientAlong(plane, found + ringEdgeOffset * outwards, outwards);
        return (Ray){offset, min(inner, outer) >= minRingEdgeRatio * max(inner, outer) ? peak.y : 0, variance, clutter};
    }
    const float sideways = gradientAlong(plane, found, (float2)(-outwards.y, outwards.x));
    return (Ray){offset, fabs(sideways) <= rimSkew * peak.y + skewToNoise * noise ? peak.y : 0, variance, clutter};
}

// Solves offset = change.z + change.xy · outwards by least squares, from the sums that fitRim gathers.
static inline float3 solveChange(float8 sums)
{
    if (sums.s0 < 3)
        return 0;
    const float2 mean = sums.s12 / sums.s0;
    const float meanOffset = sums.s5 / sums.s0;
    // Slight damping keeps the centre stable for a short arc.
    const float damping = 1e-4F * sums.s0;
    const float xx = sums.s3 - sums.s1 * mean.x + damping;
    const float xy = sums.s4 - sums.s1 * mean.y;
    const float yy = sums.s0 - sums.s3 - sums.s2 * mean.y + damping;
    const float2 rhs = sums.s67 - sums.s12 * meanOffset;
    const float2 shift = (float2)(yy * rhs.x - xy * rhs.y, xx * rhs.y - xy * rhs.x) / (xx * yy - xy * xy);
    return (float3)(shift, meanOffset - dot(shift, mean));
}

// A work-item only ever reads the rays that it stored, so they need no barrier.
static inline Fit fitRim(Fit fit, float minGradient, constant float2* directions, local const Ray* rays,
                         local ReduceScratch* scratch)
{
    const float tolerance = max(rimTolerance, rimToleranceToRadius * fit.radius);
    float3 change = 0;
    for (int widening = 4; widening > 1; --widening) {
        float8 sums = 0;
        FOR_LOCAL (i, RayCount) {
            const float2 n = directions[i];
            const float residual = (rays[i].offset - change.z - dot(change.xy, n)) / (widening * tolerance);
            const float root = rays[i].gradient > 0 ? max(1 - residual * residual, 0.0F) : 0;
            sums += root * root * (float8)(1, n, n.x * n, rays[i].offset * (float3)(1, n));
        }
        change = solveChange(groupReduceSum(sums, scratch));
    }

    // The first pass finds the rim's gradient, weighted by itself; the second ignores the rays that are much weaker.
    float8 totals = 0;
    for (int count = 0; count < 2; ++count) {
        const float faintest = totals.s1 > 0 ? minRayGradientRatio * totals.s4 / totals.s1 : 0;
        totals = 0;
        FOR_LOCAL (i, RayCount) {
            const Ray ray = rays[i];
            totals.s35 += (float2)(ray.gradient >= 0, ray.clutter);
            if (ray.gradient > faintest && fabs(ray.offset - change.z - dot(change.xy, directions[i])) <= tolerance)
                totals.s0124 += (float4)(1, ray.gradient, ray.variance, ray.gradient * ray.gradient);
        }
        totals = groupReduceSum(totals, scratch);
    }
    const float supporters = max(totals.s0, 1.0F);
    const float gradient = totals.s1 / supporters;
    const float counted =
        gradient >= cutRimToMinGradient * minGradient ? max(totals.s3, minVisibleFraction * RayCount) : RayCount;
    const float variance = totals.s2 / supporters;
    const float spread = pown(totals.s5 / (meanRootOfNormal * max(totals.s3, 1.0F)), 2);
    const float samples = 2 * M_PI_F * fit.radius * totals.s3 / RayCount / (blursPerSample * sqrt(max(variance, 1.0F)));
    const float significance = totals.s1 / max(totals.s3, 1.0F) * sqrt(samples) / max(spread, FLT_MIN);
    return (Fit){fit.centre + change.xy, fit.radius + change.z, totals.s0 / counted, gradient, variance, significance};
}

// The outward gradient summed around a circle, in the channel where it is largest (x) and over all channels (y).
static inline float2 outwardGradients(global const float* pyramid, PyramidLevel level, int channels, float2 centre,
                                      float radius, constant float2* directions, local ReduceScratch* scratch,
                                      int* strongestChannel)
{
    float strongest = 0;
    float total = 0;
    *strongestChannel = 0;
    // One reduction serves eight channels.
    for (int first = 0; first < channels; first += 8) {
        const int count = min(channels - first, 8);
        float gradients[8] = {0};
        FOR_LOCAL (i, RayCount) {
            for (int channel = 0; channel < count; ++channel) {
                gradients[channel] += gradientOrZero(planeOf(pyramid, level, channels, first + channel),
                                                     centre + radius * directions[i], directions[i]);
            }
        }
        vstore8(groupReduceSum(vload8(0, gradients), scratch), 0, gradients);
        for (int channel = 0; channel < count; ++channel) {
            total += gradients[channel];
            if (fabs(gradients[channel]) > fabs(strongest)) {
                strongest = gradients[channel];
                *strongestChannel = first + channel;
            }
        }
    }
    return (float2)(strongest, total);
}

static inline bool isGlow(Plane plane, Fit fit, float rimGradient, constant float2* directions,
                          local ReduceScratch* scratch)
{
    const float probe = max(glowProbeToRadius * fit.radius, minGlowProbe);
    float8 gradients = 0;
    FOR_LOCAL (i, RayCount) {
        gradients.s0 += gradientOrZero(plane, fit.centre + (fit.radius - probe) * directions[i], directions[i]);
        gradients.s1 += gradientOrZero(plane, fit.centre + (fit.radius + probe) * directions[i], directions[i]);
    }
    // Capped, so that another rim nearby does not make this one look like a glow.
    const float2 fractions = fmin(groupReduceSum(gradients, scratch).s01 / rimGradient, 1.0F);
    return fractions.x + fractions.y > 2 * glowGradientRatio;
}

// The radial offset of a concentric edge of the opposite sign, or 0 if there is none.
static inline int oppositeEdgeOf(Plane plane, Fit fit, float rimGradient, constant float2* directions,
                                 local ReduceScratch* scratch)
{
    const int offsets[6] = {-4, -3, -2, 2, 3, 4};
    float gradients[8] = {0};
    FOR_LOCAL (i, RayCount) {
#pragma unroll
        for (int k = 0; k < 6; ++k)
            gradients[k] +=
                gradientOrZero(plane, fit.centre + (fit.radius + offsets[k]) * directions[i], directions[i]);
    }
    vstore8(groupReduceSum(vload8(0, gradients), scratch) / -rimGradient, 0, gradients);
    int oppositeEdge = 0;
    float steepest = minRingEdgeRatio;
    for (int k = 0; k < 6; ++k) {
        oppositeEdge = gradients[k] > steepest ? offsets[k] : oppositeEdge;
        steepest = fmax(steepest, gradients[k]);
    }
    return oppositeEdge;
}
