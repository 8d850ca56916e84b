// Merges the basins of a watershed into particles, and drops those that are not real.
//
// The watershed splits too much. In each of a few rounds, every region considers the neighbour across its highest pass,
// and joins it unless their outline and brightness show two objects. All decisions of a round use the regions as they
// were before it, so the order of the work-items does not matter. Each takes one run, one contact or one region.

#include "kernels/particles/levels.cl"
#include "kernels/particles/moments.cl"
#include "kernels/particles/run_list.cl"
#include "kernels/particles/union_find.cl"

// The sums after the moments. Heights and gradients are in fixed point, relative to the image's typical ones.
enum { Heights = MomentCount, Gradients, RimGradients, RimPixels, RegionSums };
CONSTANT fixedPointUnit = 4096;

// The structs mirror engine/ops/particles/regions.h. Floats that are not negative are compared by their bits.
typedef struct {
    ulong sums[RegionSums];
    uint radius; // The largest distance
    uint firstRun;
    uint isOnBorder;
    uint root;       // The region that holds it, as of the start of the round
    uint pass;       // The largest distance on its contacts with other regions
    uint passHeight; // The brightest point on them
} Region;

// Two neighbouring pixels of different basins, with the smaller of their distances and heights.
typedef struct {
    uint a, b;
    float distance, height;
} Contact;

// OpenCL 1.2 has no 64-bit atomics. The sum is right once all additions are done.
static inline void addAtomically(global ulong* sum, ulong value)
{
    global uint* words = (global uint*)sum;
    const uint low = value;
    const uint high = (value >> 32) + (low != 0 && atomic_add(words, low) + low < low);
    if (high != 0)
        atomic_add(words + 1, high);
}

static inline uint fixedPointOf(float ratio)
{
    return fmin(ratio, 1e5F) * fixedPointUnit + 0.5F;
}

// Each root run gets a region, whose index goes to `regionOfRoot`.
KERNEL_1D void createRegions(global uint* counts, List runList, global const uint* restrict roots,
                             global uint* restrict regionOfRoot, global Region* regions, List regionList,
                             global uint* restrict parents)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList)) {
        uint slot;
        if (roots[run] == run && claimSlot(counts, regionList, &slot)) {
            regionOfRoot[run] = parents[slot] = slot;
            regions[slot] = (Region){.firstRun = run, .root = slot};
        }
    }
}

// Adds each run to its region, and if `findsContacts` lists where it touches a later basin.
KERNEL_1D void sumRegions(global const float* restrict heights, global const float* restrict distances,
                          global const float* restrict smoothed, global const uint* restrict peaks, int findsContacts,
                          Slab slab, float sliceSpacing, global const Levels* restrict found,
                          global const uint* restrict starts, global const uint* restrict offsets, global uint* counts,
                          global const Span* restrict runs, List runList, global const uint* restrict roots,
                          global const uint* restrict regionOfRoot, global Region* regions, List regionList,
                          global Contact* contacts, List contactList)
{
    const Levels levels = *found;
    FOR_EACH_ITEM (run, lengthIfItFits(counts, regionList) > 0 ? lengthIfItFits(counts, runList) : 0) {
        const int3 first = pixelAt(slab, runs[run].start);
        if (!isIn(slab.core, first))
            continue;
        const int right = first.x + runs[run].end - runs[run].start;
        const uint own = regionOfRoot[roots[run]];
        ulong sums[RegionSums] = {0};
        addRowMoments(rowMomentsOf(first.x, right - first.x), first.y, first.z, sums);
        float radius = 0;
        for (int3 pixel = first; pixel.x < right; ++pixel.x) {
            const int index = indexOf(slab, pixel);
            const Around to = around(slab, pixel);
            const uint gradient = fixedPointOf(gradientAt(heights + index, to, sliceSpacing) / levels.gradient);
            global const float* distance = distances + index;
            const bool isOnRim = distance[to.left] == 0 | distance[to.right] == 0 | distance[to.up] == 0 |
                                 distance[to.down] == 0 | distance[to.before] == 0 | distance[to.after] == 0;
            sums[Heights] += fixedPointOf(fmax(heights[index] / levels.level, minHeightToLevel));
            sums[Gradients] += gradient;
            sums[RimGradients] += isOnRim ? gradient : 0;
            sums[RimPixels] += isOnRim;
            radius = max(radius, smoothed[index]);
#pragma unroll
            for (int axis = 0; axis < 3; ++axis) {
                const int other = index + (axis == 0 ? to.right : axis == 1 ? to.down : to.after);
                uint slot;
                if (!findsContacts || distances[other] == 0 || peaks[other] == peaks[index] ||
                    !claimSlot(counts, contactList, &slot))
                    continue;
                const uint otherRun = runAt(starts, offsets, slab, pixel + (int3)(axis == 0, axis == 1, axis == 2));
                contacts[slot] = (Contact){own, regionOfRoot[roots[otherRun]], min(smoothed[index], smoothed[other]),
                                           fmax(min(heights[index], heights[other]) / levels.level, minHeightToLevel)};
            }
        }
        global Region* region = regions + own;
#pragma unroll
        for (int i = 0; i < RegionSums; ++i)
            addAtomically(region->sums + i, sums[i]);
        atomic_max(&region->radius, as_uint(radius));
        atomic_min(&region->firstRun, run);
        if (first.x == 0 || right == slab.width || first.y == 0 || first.y + 1 == slab.height)
            region->isOnBorder = 1;
    }
}

// The typical radius is the geometric mean of the basins', weighted by area. `totals` must be zero.
KERNEL_1D void sumRadii(global const uint* counts, global const Region* regions, List regionList, global ulong* totals)
{
    ulong2 sums = 0;
    FOR_EACH_ITEM (i, lengthIfItFits(counts, regionList))
        sums += regions[i].sums[N] * (ulong2)(1, fixedPointOf(log2(as_float(regions[i].radius)) + HalfLogRange));
    addAtomically(totals, sums.x);
    addAtomically(totals + 1, sums.y);
}

static inline float typicalRadiusOf(global const ulong* totals)
{
    return exp2((float)totals[1] / totals[0] / fixedPointUnit - HalfLogRange);
}

// In pixels or voxels, of the disc or the ball of that radius.
static inline float sizeOfRound(float radius, Slab slab, float sliceSpacing)
{
    return M_PI_F * radius * radius * (slab.depth > 1 ? 4 * radius / 3 / sliceSpacing : 1);
}

// How much larger the ellipse or ellipsoid of the same moments is, as a logarithm. It is 0 only for such a shape.
// `other` may be null.
static inline float irregularityOf(global const Region* region, global const Region* other, Slab slab)
{
    ulong sums[MomentCount];
#pragma unroll
    for (int i = 0; i < MomentCount; ++i)
        sums[i] = region->sums[i] + (other ? other->sums[i] : 0);
    const Spread spread = spreadOf(sums);
    const float root = sqrt(max(determinantOf(spread.variance + 1.0F / 12, spread.covariance), 0.0F));
    const float ratio = (slab.depth > 1 ? ellipsoidToMoments : ellipseToMoments) * root / sums[N];
    return log(max(ratio, 1.0F)) / (slab.depth > 1 ? 2 : 1);
}

static inline float meanHeightOf(global const Region* region)
{
    return region->sums[Heights] / fixedPointUnit / region->sums[N];
}

KERNEL_1D void findPasses(global const uint* counts, global const Contact* contacts, List contactList,
                          global Region* regions)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, contactList)) {
        const Contact contact = contacts[i];
        const uint2 pair = (uint2)(regions[contact.a].root, regions[contact.b].root);
        for (int side = 0; side < (pair.x != pair.y ? 2 : 0); ++side) {
            global Region* region = regions + (side ? pair.y : pair.x);
            atomic_max(&region->pass, as_uint(contact.distance));
            atomic_max(&region->passHeight, as_uint(contact.height));
        }
    }
}

static inline bool areOneObject(global const Region* a, global const Region* b, Contact contact, Slab slab,
                                float typicalSize)
{
    const float2 radii = (float2)(as_float(a->radius), as_float(b->radius)) + 0.5F;
    const float width = contact.distance + 0.5F;
    const float height = min(meanHeightOf(a), meanHeightOf(b));
    if (width > levelRidge * max(radii.x, radii.y) && contact.height > levelRidgeHeight * height)
        return true;
    if (as_uint(contact.distance) != a->pass && as_uint(contact.distance) != b->pass)
        return false;

    const float neck = width / min(radii.x, radii.y);
    const float dip = as_float(min(a->passHeight, b->passHeight)) / height;
    const float2 sizes = (float2)(a->sums[N], b->sums[N]);
    const float size = sizes.x + sizes.y;
    const float apart = (sizes.x * irregularityOf(a, 0, slab) + sizes.y * irregularityOf(b, 0, slab)) / size;
    return (neck > levelRidge && dip > brightCrossing) ||
           mergeBias + neckWeight * log(neck) + dipWeight * min(log(dip), maxLogDip) -
                   sizeWeight * min(log(size / typicalSize), maxLogSize) -
                   jointShapeWeight * log(irregularityOf(a, b, slab) + minIrregularity) +
                   partShapeWeight * log(apart + minIrregularity) >
               0;
}

KERNEL_1D void mergeRegions(Slab slab, float sliceSpacing, global const uint* counts, global const Contact* contacts,
                            List contactList, global const Region* regions, global const ulong* radiusTotals,
                            global uint* parents)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, contactList)) {
        const Contact contact = contacts[i];
        const uint a = regions[contact.a].root;
        const uint b = regions[contact.b].root;
        if (a != b && areOneObject(regions + a, regions + b, contact, slab,
                                   sizeOfRound(typicalRadiusOf(radiusTotals), slab, sliceSpacing)))
            unite(parents, a, b);
    }
}

// Adds each region that was merged in this round to its new root.
KERNEL_1D void absorbRegions(global const uint* counts, global Region* regions, List regionList, global uint* parents)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, regionList)) {
        global Region* own = regions + i;
        const uint root = findRoot(parents, i);
        if (own->root == i && root != i) {
            global Region* whole = regions + root;
#pragma unroll
            for (int sum = 0; sum < RegionSums; ++sum)
                addAtomically(whole->sums + sum, own->sums[sum]);
            atomic_max(&whole->radius, own->radius);
            atomic_min(&whole->firstRun, own->firstRun);
            atomic_or(&whole->isOnBorder, own->isOnBorder);
        }
        own->root = root;
        own->pass = own->passHeight = 0;
    }
}

// A real object's edges lie on its outline, and stand above the noise. One that is faint must also be regular.
static inline bool isReal(global const Region* region, Slab slab, Levels levels, float typicalRadius, float speckSize)
{
    const float size = region->sums[N];
    const float rim = max(region->sums[RimGradients] / max((float)region->sums[RimPixels], 1.0F), 1.0F);
    const float inside = max(region->sums[Gradients] / size, 1.0F);
    const float rimToNoise = rim / fixedPointUnit * levels.gradient / levels.noise;
    const float faintness = max(-log(meanHeightOf(region)), 0.0F);
    const float thinness = region->isOnBorder ? max(log(typicalRadius / as_float(region->radius)), 0.0F) : 0;
    return rimToNoise > minRimToNoise &&
           realBias + rimShareWeight * log(rim / inside) + rimNoiseWeight * min(log(rimToNoise), maxLogRimToNoise) -
                   faintShapeWeight * faintness * min(irregularityOf(region, 0, slab), maxIrregularity) -
                   speckWeight * log(max(speckSize / size, 1.0F)) - sliverWeight * thinness >
               0;
}

static inline bool isDebris(global const Region* region, Slab slab, float sliceSpacing, float typicalRadius)
{
    const float radius = as_float(region->radius);
    return radius < debrisToTypicalRadius * typicalRadius &&
           region->sums[N] > debrisElongation * sizeOfRound(radius + 0.5F, slab, sliceSpacing);
}

// The numbers are those of RegionCheck on the host.
enum { OnlyArea, AreaAndEdges, AreaEdgesAndSize };

// Replaces each run's root by the first run of its particle, and flags that run if the particle is kept.
KERNEL_1D void flagParticles(Slab slab, float sliceSpacing, global const Levels* restrict levels,
                             global const uint* counts, List runList, global const uint* restrict regionOfRoot,
                             global const Region* regions, List regionList, global const ulong* radiusTotals,
                             uint minArea, int check, global uint* restrict roots, global uint* restrict flags)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList)) {
        if (lengthIfItFits(counts, regionList) == 0) {
            flags[run] = 0;
            continue;
        }
        global const Region* region = regions + regions[regionOfRoot[roots[run]]].root;
        roots[run] = region->firstRun;
        bool isKept = region->firstRun == run && region->sums[N] >= minArea;
        if (isKept && check != OnlyArea) {
            const float radius = typicalRadiusOf(radiusTotals);
            isKept =
                isReal(region, slab, *levels, radius,
                       check == AreaEdgesAndSize ? min(sizeOfRound(radius, slab, sliceSpacing), largestSpeck) : 0) &&
                !(check == AreaEdgesAndSize && isDebris(region, slab, sliceSpacing, radius));
        }
        flags[run] = isKept;
    }
}
