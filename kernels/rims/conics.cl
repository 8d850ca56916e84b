// Finds ellipse hypotheses by random sample consensus (Fischler and Bolles, 1981), with fixed samples. A group takes a
// point that may be inside an ellipse. A work-item follows one ray to the nearest edges, and then tries the conic
// through five rays' edges.

#include "kernels/common/rounding.cl"
#include "kernels/rims/pyramid.cl"

// The normal points outwards, and is zero if the ray found no edge.
typedef struct {
    char2 offset, normal;
} RayEdge;

// Finds the nearest edge that darkens outwards, and the nearest that brightens. Half steps cannot skip a diagonal edge.
static inline void followRay(global const char2* normals, PyramidLevel level, Centre centre, float2 direction,
                             local RayEdge* darkening, local RayEdge* brightening)
{
    RayEdge dark = {0};
    RayEdge bright = {0};
    for (float along = 1.5F; along < ConicRayLength && !(isEdge(dark.normal) && isEdge(bright.normal)); along += 0.5F) {
        const int2 offset = nearestInt2(along * direction);
        const char2 normal = normalAt(normals, level, centre.x + offset.x, centre.y + offset.y);
        const float facing = (normal.x * direction.x + normal.y * direction.y) / normalScale;
        if (facing <= -minFacingCosine && !isEdge(dark.normal))
            dark = (RayEdge){convert_char2(offset), -normal};
        if (facing >= minFacingCosine && !isEdge(bright.normal))
            bright = (RayEdge){convert_char2(offset), normal};
    }
    *darkening = dark;
    *brightening = bright;
}

// The coefficients of x², xy, y², x, y and 1.
typedef float8 Conic;

static inline float valueOf(Conic conic, float2 at)
{
    return at.x * (conic.s0 * at.x + conic.s1 * at.y + conic.s3) + at.y * (conic.s2 * at.y + conic.s4) + conic.s5;
}

// The conic that consists of the lines pq and rs.
static inline Conic linePair(float2 p, float2 q, float2 r, float2 s)
{
    const float3 a = (float3)(p.y - q.y, q.x - p.x, p.x * q.y - p.y * q.x);
    const float3 b = (float3)(r.y - s.y, s.x - r.x, r.x * s.y - r.y * s.x);
    return (Conic)(a.x * b.x, a.x * b.y + a.y * b.x, a.y * b.y, a.x * b.z + a.z * b.x, a.y * b.z + a.z * b.y, a.z * b.z,
                   0, 0);
}

// The ellipse of the points whose offset d from the centre has dᵀ form d = 1. The form holds xx, xy and yy.
typedef struct {
    float2 centre;
    float3 form;
} Ellipse;

// Every conic through four points is a mix of two line pairs through them. The fifth point decides the mix.
static inline bool ellipseThrough(const float2 points[5], Ellipse* ellipse)
{
    const Conic first = linePair(points[0], points[1], points[2], points[3]);
    const Conic second = linePair(points[0], points[2], points[1], points[3]);
    const Conic conic = valueOf(second, points[4]) * first - valueOf(first, points[4]) * second;
    const float discriminant = 4 * conic.s0 * conic.s2 - conic.s1 * conic.s1;
    if (!(discriminant > 0))
        return false;
    ellipse->centre = (conic.s1 * conic.s43 - 2 * conic.s20 * conic.s34) / discriminant;
    ellipse->form = conic.s012 * (float3)(1, 0.5F, 1) / -valueOf(conic, ellipse->centre);
    return ellipse->form.x > 0;
}

// The outline's matrix is the square root of the form's inverse.
static inline Outline outlineOf(Ellipse ellipse)
{
    const float determinant = ellipse.form.x * ellipse.form.z - ellipse.form.y * ellipse.form.y;
    const float3 inverse = ellipse.form.zyx * (float3)(1, -1, 1) / determinant;
    const float trace = sqrt(inverse.x + inverse.z + 2 / sqrt(determinant));
    return (Outline){ellipse.centre.x, ellipse.centre.y, trace / 2, (inverse.x - inverse.z) / (2 * trace),
                     inverse.y / trace};
}

static inline float supportOf(Ellipse ellipse, local const RayEdge* edges)
{
    float support = 0;
    for (int i = 0; i < RayCount; ++i) {
        const float2 offset = convert_float2(edges[i].offset) - ellipse.centre;
        const float2 gradient = offset.x * ellipse.form.xy + offset.y * ellipse.form.yz;
        const float size = sqrt(gradient.x * gradient.x + gradient.y * gradient.y);
        const float residual = (offset.x * gradient.x + offset.y * gradient.y - 1) / (2 * conicTolerance * size);
        if (gradient.x * edges[i].normal.x + gradient.y * edges[i].normal.y > minConicCosine * normalScale * size)
            support += fmax(1 - residual * residual, 0.0F);
    }
    return support;
}

// Returns the support of the conic through the edges of five rays around `middle`, or 0 if it is no usable ellipse.
static inline float tryConic(local const RayEdge* edges, int middle, RimModel model, local Outline* outline)
{
    // Some samples go all the way round. Others span a half or a third, for a rim that is partly hidden.
    const int stride = middle & 1 ? 8 : middle & 2 ? 5 : 13;
    float2 points[5];
    bool isComplete = true;
#pragma unroll
    for (int i = 0; i < 5; ++i) {
        const RayEdge edge = edges[(middle + (i - 2) * stride) & (RayCount - 1)];
        points[i] = convert_float2(edge.offset);
        isComplete &= isEdge(edge.normal);
    }
    Ellipse ellipse;
    if (!isComplete || !ellipseThrough(points, &ellipse))
        return 0;
    *outline = outlineOf(ellipse);
    const float major = outline->radius + elongationOf(*outline);
    const float minor = outline->radius - elongationOf(*outline);
    const bool isUsable = major <= ConicRayLength && minor >= minConicAxis && major <= model.maxAspect * minor &&
                          length(ellipse.centre) + major <= model.maxExtent;
    return isUsable ? supportOf(ellipse, edges) : 0;
}

KERNEL_1D void proposeConics(global const char2* restrict normals, constant PyramidLevel* levels,
                             constant float2* directions, RimModel model, global uint* counts,
                             global const Centre* centres, List centreList, global Hypothesis* hypotheses,
                             List hypothesisList)
{
    // The first half of each is for the edges that darken outwards.
    local RayEdge edges[2 * RayCount];
    local Outline outlines[2 * RayCount];
    local float supports[2 * RayCount];
    FOR_EACH_GROUP (index, lengthOf(counts, centreList)) {
        const Centre centre = centres[index];
        if (centre.octave != SmallOctave)
            continue;
        const PyramidLevel own = levels[centre.level];
        FOR_LOCAL (i, RayCount)
            followRay(normals, own, centre, directions[i], edges + i, edges + RayCount + i);
        syncGroup();
        FOR_LOCAL (i, 2 * RayCount)
            supports[i] = tryConic(edges + i / RayCount * RayCount, i % RayCount, model, outlines + i);
        syncGroup();

        FOR_LOCAL (side, 2) {
            int best = side * RayCount;
            for (int i = best + 1; i < (side + 1) * RayCount; ++i)
                best = supports[i] > supports[best] ? i : best;
            const bool isWhole = isClearOfBorder(own, centre.x, centre.y, LargeOctaveStart);
            uint slot;
            if (supports[best] > RayCount * (isWhole ? minConicSupport : minCutConicSupport) &&
                (centre.level == 0 || outlines[best].radius >= minCoarseConicRadius) &&
                claimSlot(counts, hypothesisList, &slot)) {
                Outline outline = outlines[best];
                outline.x += centre.x;
                outline.y += centre.y;
                hypotheses[slot] = (Hypothesis){centre, outline, 2 * side - 1};
            }
        }
        syncGroup();
    }
}
