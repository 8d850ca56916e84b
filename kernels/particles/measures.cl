// Measures objects from their sorted runs. A work-item first sums one row of one object, and a group then combines an
// object's rows. The order is fixed, so sums of floats are the same in every run and in tiles. GROUP is a power of two.

#include "kernels/particles/hull.cl"
#include "kernels/particles/moments.cl"
#include "kernels/particles/object.cl"

// The structs mirror engine/ops/particles/measures.h and engine/analysis/particle_table.h.
typedef struct {
    ulong sumOfX, sumOfSquares;
    uint count;
    int left, right;
    float boundary; // Its part of the perimeter or the surface
} RowShape;

// `scatter` is the sum of squared differences from the mean.
typedef struct {
    float count, sum, scatter, min, max;
} RowIntensity;

typedef struct {
    float mean, sd, min, max, sum;
} Intensity;

typedef struct {
    float x, y, area, diameter, perimeter;
    float major, minor, angle, feretMax, feretMin;
    float circularity, solidity;
    float boxX, boxY, boxWidth, boxHeight;
} ParticleRow;

typedef struct {
    float x, y, z, volume, diameter, surface;
    float major, middle, minor, feretMax, feretMin;
    float sphericity;
    float boxX, boxY, boxZ, boxWidth, boxHeight, boxDepth;
} VolumeParticleRow;

// How many pixels of the runs `own` have one of `other` beside them: to the left, straight across and to the right.
// `shift` moves a position from the first's row to the second's.
static inline int3 countNeighbours(global const Run* own, uint ownCount, global const Run* other, uint otherCount,
                                   int shift)
{
    int3 pairs = 0;
    for (uint i = 0, first = 0; i < ownCount; ++i) {
        const int left = own[i].start + shift;
        const int right = left + own[i].length;
        while (first < otherCount && (int)(other[first].start + other[first].length) < left)
            ++first;
        for (uint j = first; j < otherCount && (int)other[j].start <= right; ++j) {
            const int3 moves = (int3)(-1, 0, 1);
            pairs += max(min(right + moves, (int3)(other[j].start + other[j].length)) -
                             max(left + moves, (int3)other[j].start),
                         (int3)0);
        }
    }
    return pairs;
}

static inline RowIntensity intensityOf(global const SAMPLE* row, int stride, uint rowStart, global const Run* runs,
                                       uint count)
{
    // Sums about the first sample, so that an offset costs no digits.
    const float start = row[(runs[0].start - rowStart) * stride];
    const float origin = fabs(start) < INFINITY ? start : 0;
    RowIntensity all = {0, 0, 0, INFINITY, -INFINITY};
    for (uint i = 0; i < count; ++i) {
        global const SAMPLE* samples = row + (runs[i].start - rowStart) * stride;
        const int length = runs[i].length;
#pragma unroll 4
        for (int x = 0; x < length; ++x) {
            const float value = samples[x * stride];
            if (fabs(value) < INFINITY)
                all = (RowIntensity){all.count + 1, all.sum + (value - origin),
                                     all.scatter + (value - origin) * (value - origin), min(all.min, value),
                                     max(all.max, value)};
        }
    }
    all.scatter = max(all.scatter - all.sum * all.sum / max(all.count, 1.0F), 0.0F);
    all.sum += all.count * origin;
    return all;
}

// The first run of each slot does the work. `weights` are those of Crofton's formula, for `neighbourRows` rows.
KERNEL_1D void measureRows(global const SAMPLE* restrict samples, Layout layout, Slab slab, constant float* weights,
                           int neighbourRows, global const uint* counts, global const Span* restrict runs, List runList,
                           global const uint* restrict labels, global const int* restrict ranks,
                           global const Object* restrict objects, global const Slot* restrict slots,
                           global const Run* restrict sorted, List sortedList, global RowShape* restrict shapes,
                           global RowIntensity* restrict intensities)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, sortedList) > 0 ? lengthIfItFits(counts, runList) : 0) {
        const int3 pixel = pixelAt(slab, runs[run].start);
        if (ranks[run] != 0 || !isIn(slab.core, pixel))
            continue;
        const Object object = objects[labels[run] - 1];
        const uint slot = slotOf(object, slab, pixel);
        global const Run* own = sorted + object.firstRun + slots[slot].offset;
        const uint count = slots[slot].count;
        const uint rowStart = runs[run].start - pixel.x;

        ulong3 moments = 0;
        for (uint i = 0; i < count; ++i)
            moments += rowMomentsOf(own[i].start - rowStart, own[i].length);
        float boundary = weights[0] * count;
        for (int i = 0; i < neighbourRows; ++i) {
            const int3 offset = i == 0 ? (int3)(0, -1, 0) : (int3)(0, i - 2, -1);
            const Slot other =
                isIn(rowsOf(object, slab), pixel + offset) ? slots[slotOf(object, slab, pixel + offset)] : (Slot){0, 0};
            const float3 open =
                convert_float3((int)moments.x - countNeighbours(own, count, sorted + object.firstRun + other.offset,
                                                                other.count, positionOf(slab, offset)));
            boundary += weights[3 * i + 1] * open.x + weights[3 * i + 2] * open.y + weights[3 * i + 3] * open.z;
        }
        shapes[slot] = (RowShape){
            moments.y, moments.z, moments.x, pixel.x, own[count - 1].start + own[count - 1].length - rowStart,
            boundary};
        for (int channel = 0; channel < layout.channels; ++channel)
            intensities[slot * layout.channels + channel] = intensityOf(
                samples + channel * layout.channelStride + (indexOf(slab, pixel) - pixel.x) * layout.pixelStride,
                layout.pixelStride, rowStart, own, count);
    }
}

// As Chan, Golub and LeVeque do (1979).
static inline RowIntensity combined(RowIntensity a, RowIntensity b)
{
    const float count = a.count + b.count;
    const float apart = a.count > 0 && b.count > 0 ? a.sum / a.count - b.sum / b.count : 0;
    return (RowIntensity){count, a.sum + b.sum,
                          a.scatter + b.scatter + apart * apart * (a.count * b.count / max(count, 1.0F)),
                          min(a.min, b.min), max(a.max, b.max)};
}

// A group takes one channel of one object.
KERNEL_1D void measureIntensities(Slab slab, int channels, global const uint* counts,
                                  global const Object* restrict objects, List objectList,
                                  global const Slot* restrict slots, List sortedList,
                                  global const RowIntensity* restrict rows, global Intensity* restrict intensities)
{
    local RowIntensity parts[GROUP];
    const int item = get_local_id(0);
    FOR_EACH_GROUP (i, lengthIfItFits(counts, sortedList) > 0 ? channels * lengthIfItFits(counts, objectList) : 0) {
        const Object object = objects[i / channels];
        const Rows box = rowsOf(object, slab);
        RowIntensity all = {0, 0, 0, INFINITY, -INFINITY};
        FOR_LOCAL (row, box.height * box.depth) {
            if (slots[object.firstSlot + row].count > 0)
                all = combined(all, rows[(object.firstSlot + row) * channels + i % channels]);
        }
        for (int reach = 1; reach < min(GROUP, box.height * box.depth); reach *= 2) {
            parts[item] = all;
            syncGroup();
            if (item + reach < GROUP)
                all = combined(all, parts[item + reach]);
            syncGroup();
        }
        if (isGroupLeader())
            intensities[i] = all.count > 0
                                 ? (Intensity){all.sum / all.count, sqrt(all.scatter / max(all.count - 1, 1.0F)),
                                               all.min, all.max, all.sum}
                                 : (Intensity){NAN, NAN, NAN, NAN, 0};
    }
}

typedef struct {
    float size, boundary;
    int left, right;
    Spread spread; // Its second moments are in the scene's proportions.
} Totals;

// What one work-item has summed.
typedef struct {
    ulong sums[MomentCount];
    float boundary;
    int left, right;
} PartialTotals;

// The whole group must call it. Only the leader gets the totals.
__attribute__((always_inline)) static inline Totals
totalsOf(Rows box, global const Slot* slots, global const RowShape* shapes, Spacing spacing, local PartialTotals* parts)
{
    const int item = get_local_id(0);
    PartialTotals own = {.left = INT_MAX};
    FOR_LOCAL (slot, box.height * box.depth) {
        if (slots[slot].count == 0)
            continue;
        const RowShape row = shapes[slot];
        addRowMoments((ulong3)(row.count, row.sumOfX, row.sumOfSquares), box.top + slot % box.height,
                      box.front + slot / box.height, own.sums);
        own.boundary += row.boundary;
        own.left = min(own.left, row.left);
        own.right = max(own.right, row.right);
    }
    for (int reach = 1; reach < min(GROUP, box.height * box.depth); reach *= 2) {
        if (item % (2 * reach) == reach)
            parts[item] = own;
        syncGroup();
        if (item % (2 * reach) == 0) {
            local const PartialTotals* other = parts + item + reach;
#pragma unroll
            for (int i = 0; i < MomentCount; ++i)
                own.sums[i] += other->sums[i];
            own.boundary += other->boundary;
            own.left = min(own.left, other->left);
            own.right = max(own.right, other->right);
        }
    }
    if (!isGroupLeader())
        return (Totals){0};
    const float3 sides = (float3)(spacing.x, spacing.y, spacing.z);
    Totals totals = {own.sums[N], own.boundary, own.left, own.right, spreadOf(own.sums)};
    totals.spread.variance *= sides * sides;
    totals.spread.covariance *= sides.xxy * sides.yzz;
    return totals;
}

// `outer` is what measureHull() gives.
static inline ParticleRow particleRowOf(Totals all, float3 outer, Rows box, Spacing spacing)
{
    const float2 variance = all.spread.variance.xy;
    const float2 stretch = (float2)(0.5F * (variance.x - variance.y), all.spread.covariance.x);
    const float major = 0.5F * (variance.x + variance.y) + sqrt(stretch.x * stretch.x + stretch.y * stretch.y);
    const float minor = (variance.x * variance.y - stretch.y * stretch.y) / max(major, FLT_MIN);
    const float angle = 90 * atan2pi(stretch.y, stretch.x);
    return (ParticleRow){all.spread.centre.x,
                         all.spread.centre.y,
                         all.size,
                         2 * sqrt(all.size * M_1_PI_F),
                         all.boundary,
                         4 * sqrt(max(major, 0.0F)),
                         4 * sqrt(max(minor, 0.0F)),
                         angle >= 0          ? fabs(angle)
                         : angle + 180 < 180 ? angle + 180
                                             : 0,
                         outer.x,
                         outer.y,
                         min(4 * M_PI_F * all.size / (all.boundary * all.boundary), 1.0F),
                         all.size / outer.z,
                         all.left,
                         box.top,
                         spacing.x * (all.right - all.left),
                         spacing.y * box.height};
}

// See endAt().
static inline int2 endsOfRow(global const Slot* slots, global const RowShape* shapes, int row, int height)
{
    return row >= 0 && row < height && slots[row].count > 0 ? (int2)(shapes[row].right, -shapes[row].left)
                                                            : (int2)NoCorner;
}

// A group takes one object. `corners` has room for six a slot.
KERNEL_1D void measureParticles(Slab slab, Spacing spacing, global const uint* counts,
                                global const Object* restrict objects, List objectList,
                                global const Slot* restrict slots, List sortedList,
                                global const RowShape* restrict shapes, global int2* corners,
                                global ParticleRow* restrict rows)
{
    local PartialTotals parts[GROUP];
    local HullScratch scratch;
    FOR_EACH_GROUP (i, lengthIfItFits(counts, sortedList) > 0 ? lengthIfItFits(counts, objectList) : 0) {
        const Rows box = rowsOf(objects[i], slab);
        const uint first = objects[i].firstSlot;
        const Totals all = totalsOf(box, slots + first, shapes + first, spacing, parts);
        global int2* ends = corners + 6 * (size_t)first;
        const int lines = box.height + 1;
        FOR_LOCAL (line, lines)
            ends[line] = max(endsOfRow(slots + first, shapes + first, line - 1, box.height),
                             endsOfRow(slots + first, shapes + first, line, box.height));
        syncGroupGlobal();
        const float3 outer =
            measureHull(ends + lines, findHull(ends, lines, ends + lines, &scratch), spacing, &scratch);
        if (isGroupLeader())
            rows[i] = particleRowOf(all, outer, box, spacing);
    }
}

// Largest first, by Smith's formula ("Eigenvalues of a symmetric 3×3 matrix", 1961).
static inline float3 eigenvaluesOf(float3 diagonal, float3 off)
{
    const float mean = (diagonal.x + diagonal.y + diagonal.z) / 3;
    const float3 squares = (diagonal - mean) * (diagonal - mean) + 2 * off * off;
    const float size = sqrt((squares.x + squares.y + squares.z) / 6) + 1e-12F;
    const float third = acos(clamp(determinantOf((diagonal - mean) / size, off / size) / 2, -1.0F, 1.0F)) / 3;
    return mean + 2 * size * cos(third + (float3)(0, -2, 2) * (M_PI_F / 3));
}

// A group takes one object, and a work-item one direction, along which it finds the object's width.
KERNEL_1D void measureVolumeParticles(Slab slab, Spacing spacing, constant float4* directions, int directionCount,
                                      global const uint* counts, global const Object* restrict objects, List objectList,
                                      global const Slot* restrict slots, List sortedList,
                                      global const RowShape* restrict shapes, global VolumeParticleRow* restrict rows)
{
    local PartialTotals parts[GROUP];
    local uint widest, narrowest;
    FOR_EACH_GROUP (i, lengthIfItFits(counts, sortedList) > 0 ? lengthIfItFits(counts, objectList) : 0) {
        const Rows box = rowsOf(objects[i], slab);
        const uint first = objects[i].firstSlot;
        if (isGroupLeader()) {
            widest = 0;
            narrowest = ~0U;
        }
        syncGroup();
        FOR_LOCAL (direction, directionCount) {
            const float3 step = directions[direction].xyz * (float3)(spacing.x, spacing.y, spacing.z);
            float2 extremes = -INFINITY;
            for (int z = 0, slot = first; z < box.depth; ++z) {
                for (int y = 0; y < box.height; ++y, ++slot) {
                    if (slots[slot].count == 0)
                        continue;
                    const float2 ends =
                        step.x * (float2)(shapes[slot].left, shapes[slot].right - 1) + (step.y * y + step.z * z);
                    extremes = max(extremes, (float2)(max(ends.x, ends.y), -min(ends.x, ends.y)));
                }
            }
            const float width = extremes.x + extremes.y + fabs(step.x) + fabs(step.y) + fabs(step.z);
            atomic_max(&widest, as_uint(width));
            atomic_min(&narrowest, as_uint(width));
        }
        const Totals all = totalsOf(box, slots + first, shapes + first, spacing, parts);
        syncGroup();
        FOR_LOCAL (leader, 1) {
            const float3 axes = sqrt(20 * max(eigenvaluesOf(all.spread.variance, all.spread.covariance), 0.0F));
            const float diameter = cbrt(6 * M_1_PI_F * all.size * spacing.z);
            rows[i] = (VolumeParticleRow){all.spread.centre.x,
                                          all.spread.centre.y,
                                          all.spread.centre.z,
                                          all.size * spacing.z,
                                          diameter,
                                          all.boundary,
                                          axes.x,
                                          axes.y,
                                          axes.z,
                                          as_float(widest),
                                          as_float(narrowest),
                                          min(M_PI_F * diameter * diameter / all.boundary, 1.0F),
                                          all.left,
                                          box.top,
                                          box.front,
                                          spacing.x * (all.right - all.left),
                                          spacing.y * box.height,
                                          spacing.z * box.depth};
        }
        syncGroup();
    }
}
