// Fits an outline to the edges that its rays found, by least squares with Tukey weights. A work-item takes one ray, and
// only ever reads the rays that it stored, so they need no barrier.

#include "kernels/rims/rays.cl"

typedef struct {
    Outline outline;
    int level;
    float sign;
    float score, visible;
    float gradient, variance;
    float samples, significance;
    float gap;
    uint support[2];
    int isBright, runsOn;
} Rim;

// The members of an Outline, in order.
enum { Unknowns = 5, Stretch = 3, Shear = 4 };

// How far the outline moves along the ray when each unknown grows by one, and then how far the ray's edge is.
static inline void equationOf(Ray ray, float2 unit, float row[Unknowns + 1])
{
    row[0] = ray.normalX;
    row[1] = ray.normalY;
    row[2] = ray.normalX * unit.x + ray.normalY * unit.y;
    row[Stretch] = ray.normalX * unit.x - ray.normalY * unit.y;
    row[Shear] = ray.normalX * unit.y + ray.normalY * unit.x;
    row[Unknowns] = ray.offset;
}

static inline float residualOf(Ray ray, float2 unit, const float change[Unknowns])
{
    float row[Unknowns + 1];
    equationOf(ray, unit, row);
    float residual = ray.offset;
#pragma unroll
    for (int i = 0; i < Unknowns; ++i)
        residual -= change[i] * row[i];
    return residual;
}

// The upper triangle of the normal equations, row by row, and then the sum of the weights.
enum { TotalWeight = 20, SumCount = 24 };

__attribute__((always_inline)) static inline void sumEquations(local const Ray* rays, constant float2* directions,
                                                               const float change[Unknowns], float cutOff,
                                                               local ReduceScratch* scratch, float sums[SumCount])
{
#pragma unroll
    for (int i = 0; i < SumCount; ++i)
        sums[i] = 0;
    FOR_LOCAL (ray, RayCount) {
        const float residual = residualOf(rays[ray], directions[ray], change) / cutOff;
        const float root = 1 - residual * residual;
        if (rays[ray].gradient <= 0 || root <= 0)
            continue;
        float row[Unknowns + 1];
        equationOf(rays[ray], directions[ray], row);
        sums[TotalWeight] += root * root;
#pragma unroll
        for (int i = 0, next = 0; i < Unknowns; ++i) {
#pragma unroll
            for (int j = i; j <= Unknowns; ++j)
                sums[next++] += root * root * row[i] * row[j];
        }
    }
#pragma unroll
    for (int part = 0; part < SumCount / 8; ++part)
        vstore8(groupReduceSum(vload8(part, sums), scratch), part, sums);
}

// Solves the normal equations by Gaussian elimination. The change is zero if too few rays support it.
__attribute__((always_inline)) static inline void solveChange(const float sums[SumCount], Outline outline,
                                                              RimModel model, bool isRough, float change[Unknowns])
{
    float m[Unknowns][Unknowns + 1];
#pragma unroll
    for (int i = 0, next = 0; i < Unknowns; ++i) {
#pragma unroll
        for (int j = i; j <= Unknowns; ++j)
            m[i][j] = sums[next++];
    }
    // An arc says little about the elongation, so the prior grows as the support gathers on one side.
    const float weight = sums[TotalWeight];
    const float oneSided = (m[0][2] * m[0][2] + m[1][2] * m[1][2]) / max(weight * weight, 1.0F);
    const float prior = model.roundPrior + (isRough ? roughPriorFactor : 1) * model.arcPrior * oneSided;
    m[Stretch][Stretch] += prior;
    m[Shear][Shear] += prior;
    m[Stretch][Unknowns] += prior * (model.stretch * outline.radius - outline.stretch);
    m[Shear][Unknowns] -= prior * outline.shear;
    // Slight damping keeps the centre stable for a short arc.
    m[0][0] += 1e-4F * weight;
    m[1][1] += 1e-4F * weight;

    bool isSolvable = weight >= 3;
#pragma unroll
    for (int i = 0; i < Unknowns; ++i) {
        isSolvable &= m[i][i] > 0;
#pragma unroll
        for (int below = i + 1; below < Unknowns; ++below) {
#pragma unroll
            for (int j = below; j <= Unknowns; ++j)
                m[below][j] -= m[i][below] / m[i][i] * m[i][j];
        }
    }
#pragma unroll
    for (int i = Unknowns - 1; i >= 0; --i) {
#pragma unroll
        for (int j = i + 1; j < Unknowns; ++j)
            m[i][Unknowns] -= m[i][j] * change[j];
        change[i] = isSolvable ? m[i][Unknowns] / m[i][i] : 0;
    }
}

// Counts a gap, and sums its inverse fourth power. Where a line merges with a neighbour's it looks wider, and that mean
// leans to the narrow parts.
static inline float2 gapTermsOf(float gap)
{
    return gap > 0 ? (float2)(1, 1 / (gap * gap * gap * gap)) : (float2)0;
}

// `outer` and `inner` are sums of gapTermsOf().
static inline float signedGapOf(float2 outer, float2 inner, float supporters, float radius)
{
    const float2 chosen = outer.x >= inner.x ? outer : inner;
    if (chosen.x < (radius < smallLineRadius ? minSmallLineFraction : minLineFraction) * supporters)
        return 0;
    return (outer.x >= inner.x ? 1 : -1) * sqrt(sqrt(chosen.x / chosen.y));
}

// Fills in what the rays say about the rim, after the outline that they were cast across has had `change` added.
__attribute__((always_inline)) static inline void measureRim(local const Ray* rays, constant float2* directions,
                                                             const float change[Unknowns], float tolerance,
                                                             float minGradient, local ReduceScratch* scratch, Rim* rim)
{
    // The first pass finds the rim's gradient, weighted by itself. The second ignores the rays that are much weaker.
    float8 all = 0;
    FOR_LOCAL (i, RayCount) {
        const Ray ray = rays[i];
        all.s01 += (float2)(ray.gradient >= 0, ray.clutter);
        if (ray.gradient > 0 && fabs(residualOf(ray, directions[i], change)) <= tolerance)
            all.s23 += ray.gradient * (float2)(1, ray.gradient);
    }
    all = groupReduceSum(all, scratch);
    const float faintest = all.s2 > 0 ? minRayGradientRatio * all.s3 / all.s2 : 0;

    float8 sums = 0;
    float8 bits = 0; // A float holds 16 of them exactly.
    FOR_LOCAL (i, RayCount) {
        const Ray ray = rays[i];
        if (ray.gradient > faintest && fabs(residualOf(ray, directions[i], change)) <= tolerance) {
            sums += (float8)(1, ray.gradient, ray.variance, 0, gapTermsOf(ray.outerGap), gapTermsOf(ray.innerGap));
            bits.lo += (float)(1 << i % 16) * (float4)(i / 16 == 0, i / 16 == 1, i / 16 == 2, i / 16 == 3);
        }
    }
    sums = groupReduceSum(sums, scratch);
    const uint4 words = convert_uint4(groupReduceSum(bits, scratch).lo);
    rim->support[0] = words.x | words.y << 16;
    rim->support[1] = words.z | words.w << 16;

    const float supporters = max(sums.s0, 1.0F);
    rim->gradient = sums.s1 / supporters;
    rim->variance = sums.s2 / supporters;
    rim->gap = signedGapOf(sums.s45, sums.s67, supporters, rim->outline.radius);
    rim->visible = all.s0 / RayCount;
    const bool mayBeCut = rim->gradient >= cutRimToMinGradient * minGradient;
    rim->score = sums.s0 / RayCount / (mayBeCut ? max(rim->visible, minVisibleFraction) : 1);
    rim->samples = 2 * M_PI_F * rim->outline.radius * rim->visible / (blursPerSample * sqrt(max(rim->variance, 1.0F)));
    const float root = all.s1 / (meanRootOfNormal * max(all.s0, 1.0F));
    rim->significance = rim->gradient * rim->score * sqrt(rim->samples) / max(root * root, FLT_MIN);
}

// The rays were cast across `outline`. The result is in the same level's pixels.
static inline Rim fitRim(Outline outline, EdgeSearch search, RimModel model, constant float2* directions,
                         local const Ray* rays, local ReduceScratch* scratch)
{
    const float tolerance = max(rimTolerance, rimToleranceToRadius * outline.radius);
    float change[Unknowns] = {0};
#pragma unroll 1
    for (int widening = 4; widening > 1; --widening) {
        float sums[SumCount];
        sumEquations(rays, directions, change, widening * tolerance, scratch, sums);
        solveChange(sums, outline, model, search.isRough, change);
    }
    Rim rim = {.outline = {outline.x + change[0], outline.y + change[1], outline.radius + change[2],
                           outline.stretch + change[Stretch], outline.shear + change[Shear]},
               .sign = search.sign};
    measureRim(rays, directions, change, tolerance, search.minGradient, scratch, &rim);
    return rim;
}
