// Samples one pyramid level along a ray across a rim.

#include "kernels/rims/pyramid.cl"

typedef struct {
    global const float* samples;
    Box stored;
    int2 size;
} Plane;

typedef struct {
    float normalX, normalY;
    float offset, gradient, sideways, variance;
    float clutter;
    float outerGap, innerGap;
} Ray;

// What the rays on one level look for. `sign` is 1 for an edge that brightens outwards, and otherwise -1.
typedef struct {
    float sign;
    float noise, minGradient;
    bool isRough; // For the first fit, which needs only the rim's position
} EdgeSearch;

static inline EdgeSearch edgeSearchOn(int level, global const GradientStats* gradientStats, float sign, bool isRough)
{
    return (EdgeSearch){sign, noiseAtLevel(gradientStats, level), minRimGradient(gradientStats, level), isRough};
}

// The image of a point of the unit circle.
static inline float2 pointOn(Outline outline, float2 unit)
{
    return (float2)(outline.x + (outline.radius + outline.stretch) * unit.x + outline.shear * unit.y,
                    outline.y + (outline.radius - outline.stretch) * unit.y + outline.shear * unit.x);
}

static inline float2 normalOn(Outline outline, float2 unit)
{
    const float2 normal = (float2)((outline.radius - outline.stretch) * unit.x - outline.shear * unit.y,
                                   (outline.radius + outline.stretch) * unit.y - outline.shear * unit.x);
    return normal / sqrt(normal.x * normal.x + normal.y * normal.y);
}

static inline float2 tangentOf(float2 normal)
{
    return (float2)(-normal.y, normal.x);
}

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

static inline bool isParallel(float gradient, float sideways, EdgeSearch search)
{
    return fabs(sideways) <= (search.isRough ? roughSkewFactor : 1) * rimSkew * gradient + skewToNoise * search.noise;
}

static inline float clutterBeside(Plane plane, float2 onRim, float2 outwards, float radius)
{
    const float offsets[4] = {-min(farClutter, farClutterToRadius * radius),
                              -min(nearClutter, nearClutterToRadius * radius), nearClutter, farClutter};
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i)
        sum += sqrt(fabs(gradientOrZero(plane, onRim + offsets[i] * outwards, tangentOf(outwards))));
    return sum / 4;
}

// A profile holds half of the signed brightness at whole steps along a ray.
enum { ProfileRadius = OppositeSearchRadius + 2, ProfileLength = 2 * ProfileRadius + 1 };

// The gradients before, at and after a step.
static inline float3 gradientsAround(const float profile[ProfileLength], int step)
{
    const int i = ProfileRadius + step;
    return (float3)(profile[i] - profile[i - 2], profile[i + 1] - profile[i - 1], profile[i + 2] - profile[i]);
}

static inline bool isMaximum(float3 gradients, float threshold)
{
    return gradients.y > threshold && gradients.y > gradients.x && gradients.y >= gradients.z;
}

// The distance from the ray's edge, at `edgeStep`, to the nearest opposite edge on that side. 0 if there is none, or it
// is not parallel.
__attribute__((always_inline)) static inline float gapToOpposite(Plane plane, float2 onRim, Ray ray, int edgeStep,
                                                                 int side, const float profile[ProfileLength],
                                                                 EdgeSearch search)
{
    const float threshold = max(minOppositeRatio * ray.gradient, search.minGradient);
    float3 peak = 0;
    int peakStep = 0;
#pragma unroll
    for (int distance = OppositeSearchRadius; distance >= 0; --distance) {
        const float3 gradients = -gradientsAround(profile, side * distance);
        if (distance >= side * edgeStep + 2 && isMaximum(gradients, threshold)) {
            peak = gradients;
            peakStep = side * distance;
        }
    }
    const float2 outwards = (float2)(ray.normalX, ray.normalY);
    if (peak.y == 0 ||
        !isParallel(peak.y, gradientAlong(plane, onRim + (float)peakStep * outwards, tangentOf(outwards)), search))
        return 0;
    return fabs(peakStep + 0.5F * (peak.x - peak.z) / (peak.x - 2 * peak.y + peak.z) - ray.offset);
}

// Finds the strongest edge near the outline, where the unit circle's point `unit` lies on it.
__attribute__((always_inline)) static inline Ray castRay(Plane plane, Outline outline, float2 unit, EdgeSearch search)
{
    const float2 onRim = pointOn(outline, unit);
    const float2 outwards = normalOn(outline, unit);
    Ray ray = {outwards.x, outwards.y, 0, -1, 0, 0, 0, 0};
    if (!(onRim.x >= 1 && onRim.y >= 1 && onRim.x <= plane.size.x - 2 && onRim.y <= plane.size.y - 2))
        return ray;

    float profile[ProfileLength] = {0};
#pragma unroll
    for (int step = -RaySearchRadius - 2; step <= RaySearchRadius + 2; ++step)
        profile[ProfileRadius + step] = 0.5F * search.sign * valueAt(plane, onRim + (float)step * outwards);
    if (isnan(profile[ProfileRadius - 2] + profile[ProfileRadius] + profile[ProfileRadius + 2]))
        return ray;
    ray.gradient = 0;
    ray.clutter = search.isRough ? 0 : clutterBeside(plane, onRim, outwards, outline.radius);

    float3 peak = (float3)(0, search.minGradient, 0);
    int peakStep = RaySearchRadius + 1;
#pragma unroll
    for (int step = -RaySearchRadius; step <= RaySearchRadius; ++step) {
        if (isMaximum(gradientsAround(profile, step), peak.y)) {
            peak = gradientsAround(profile, step);
            peakStep = step;
        }
    }
    if (peakStep > RaySearchRadius)
        return ray;

    // A blurred edge's gradient is a Gaussian, so its logarithm is a parabola, which gives the position and the width.
    const float before = log(fmax(peak.x / peak.y, 0.1F));
    const float after = log(fmax(peak.z / peak.y, 0.1F));
    ray.variance = -1 / fmin(before + after, -1 / maxMeasuredVariance);
    ray.offset = peakStep + clamp(0.5F * (after - before) * ray.variance, -0.5F, 0.5F);
    if (!isParallel(peak.y, gradientAlong(plane, onRim + ray.offset * outwards, tangentOf(outwards)), search))
        return ray;
    ray.gradient = peak.y;
    if (search.isRough)
        return ray;

#pragma unroll
    for (int step = RaySearchRadius + 3; step <= ProfileRadius; ++step) {
        profile[ProfileRadius - step] = 0.5F * search.sign * valueAt(plane, onRim - (float)step * outwards);
        profile[ProfileRadius + step] = 0.5F * search.sign * valueAt(plane, onRim + (float)step * outwards);
    }
    ray.outerGap = gapToOpposite(plane, onRim, ray, peakStep, 1, profile, search);
    ray.innerGap = gapToOpposite(plane, onRim, ray, peakStep, -1, profile, search);
    return ray;
}
