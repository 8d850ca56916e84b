// Measures objects from their sorted runs. A work-item first sums one row of one object, and then another combines an
// object's rows. Both go in reading order, so sums of floats are the same in every run and in tiles.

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
            pairs += max(min(right + moves, (int)(other[j].start + other[j].length)) -
                             max(left + moves, (int)other[j].start),
                         0);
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

// A work-item takes one channel of one object, and combines its rows as Chan, Golub and LeVeque do (1979).
KERNEL_1D void measureIntensities(Slab slab, int channels, global const uint* counts,
                                  global const Object* restrict objects, List objectList,
                                  global const Slot* restrict slots, List sortedList,
                                  global const RowIntensity* restrict rows, global Intensity* restrict intensities)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, sortedList) > 0 ? channels * lengthIfItFits(counts, objectList) : 0) {
        const Object object = objects[i / channels];
        const Rows box = rowsOf(object, slab);
        RowIntensity all = {0, 0, 0, NAN, NAN};
        uint count = 0;
        float lost = 0; // Kahan's compensation of the sum
        for (uint slot = object.firstSlot; slot < object.firstSlot + box.height * box.depth; ++slot) {
            const RowIntensity row = slots[slot].count > 0 ? rows[slot * channels + i % channels] : (RowIntensity){0};
            if (row.count == 0)
                continue;
            const float apart = count > 0 ? row.sum / row.count - all.sum / count : 0;
            all.scatter += row.scatter + apart * apart * (row.count * count / (row.count + count));
            const float sum = all.sum + (row.sum - lost);
            lost = (sum - all.sum) - (row.sum - lost);
            all.sum = sum;
            count += (uint)row.count;
            all.min = fmin(all.min, row.min);
            all.max = fmax(all.max, row.max);
        }
        intensities[i] =
            (Intensity){count > 0 ? all.sum / count : NAN, count > 0 ? sqrt(all.scatter / max(count - 1, 1U)) : NAN,
                        all.min, all.max, all.sum};
    }
}

typedef struct {
    float size, boundary;
    int left, right;
    Spread spread; // Its second moments are in the scene's proportions.
} Totals;

static inline Totals totalsOf(Rows box, global const Slot* slots, global const RowShape* shapes, Spacing spacing)
{
    ulong sums[MomentCount] = {0};
    Totals totals = {.left = INT_MAX};
    for (int z = 0, slot = 0; z < box.depth; ++z) {
        for (int y = 0; y < box.height; ++y, ++slot) {
            if (slots[slot].count == 0)
                continue;
            const RowShape row = shapes[slot];
            addRowMoments((ulong3)(row.count, row.sumOfX, row.sumOfSquares), box.top + y, box.front + z, sums);
            totals.boundary += row.boundary;
            totals.left = min(totals.left, row.left);
            totals.right = max(totals.right, row.right);
        }
    }
    const float3 sides = (float3)(spacing.x, spacing.y, spacing.z);
    totals.size = sums[N];
    totals.spread = spreadOf(sums);
    totals.spread.variance *= sides * sides;
    totals.spread.covariance *= sides.xxy * sides.yzz;
    return totals;
}

static inline long crossOf(int2 a, int2 b)
{
    return (long)a.x * b.y - (long)a.y * b.x;
}

// The convex hull of the pixels' corners, by Andrew's monotone chain: down the right side, and up the left. `hull` has
// room for four vertices a row. Returns their number.
static inline int findHull(int height, global const Slot* slots, global const RowShape* shapes, global int2* hull)
{
    int count = 0;
    for (int side = 0, first = 0; side < 2; ++side, first = count) {
        int2 last = 0;
        int2 beforeLast = 0;
        for (int i = 0; i < 2 * height; ++i) {
            const int line = side ? 2 * height - 1 - i : i;
            if (slots[line / 2].count == 0)
                continue;
            const int2 corner = (int2)(side ? shapes[line / 2].left : shapes[line / 2].right, (line + 1) / 2);
            // Of two corners on one line, only the outer one can be a vertex.
            const bool isLevel = count > first && corner.y == last.y;
            if (isLevel && (side ? corner.x >= last.x : corner.x <= last.x))
                continue;
            for (bool pops = isLevel; pops || (count > first + 1 && crossOf(last - beforeLast, corner - last) <= 0);
                 pops = false) {
                last = beforeLast;
                if (--count > first + 1)
                    beforeLast = hull[count - 2];
            }
            beforeLast = last;
            last = hull[count++] = corner;
        }
    }
    return count;
}

// The max and the min Feret diameter, by rotating calipers, and the hull's area.
static inline float3 measureHull(global const int2* hull, int count, Spacing spacing)
{
    const float2 sides = (float2)(spacing.x, spacing.y);
    float3 measures = (float3)(0, INFINITY, 0);
    long twiceArea = 0;
    for (int i = 0, far = 1; i < count; ++i) {
        const int2 from = hull[i];
        const int2 edge = hull[i + 1 < count ? i + 1 : 0] - from;
        int2 opposite = hull[far];
        int2 next = hull[far + 1 < count ? far + 1 : 0];
        while (crossOf(edge, next - opposite) > 0) {
            far = far + 1 < count ? far + 1 : 0;
            opposite = next;
            next = hull[far + 1 < count ? far + 1 : 0];
        }
#pragma unroll
        for (int pair = 0; pair < 4; ++pair) {
            const float2 between = sides * convert_float2((pair & 1 ? next : opposite) - from - (pair & 2 ? edge : 0));
            measures.x = max(measures.x, between.x * between.x + between.y * between.y);
        }
        const float2 along = sides * convert_float2(edge);
        measures.y = min(measures.y, crossOf(edge, opposite - from) / sqrt(along.x * along.x + along.y * along.y));
        twiceArea += crossOf(from, edge);
    }
    return (float3)(sqrt(measures.x), measures.y, 0.5F * twiceArea);
}

KERNEL_1D void measureParticles(Slab slab, Spacing spacing, global const uint* counts,
                                global const Object* restrict objects, List objectList,
                                global const Slot* restrict slots, List sortedList,
                                global const RowShape* restrict shapes, global int2* hulls,
                                global ParticleRow* restrict rows)
{
    FOR_EACH_ITEM (i, lengthIfItFits(counts, sortedList) > 0 ? lengthIfItFits(counts, objectList) : 0) {
        const Rows box = rowsOf(objects[i], slab);
        const uint first = objects[i].firstSlot;
        const Totals all = totalsOf(box, slots + first, shapes + first, spacing);
        global int2* hull = hulls + 4 * (size_t)first;
        const float3 outer = measureHull(hull, findHull(box.height, slots + first, shapes + first, hull), spacing);

        const float2 variance = all.spread.variance.xy;
        const float2 stretch = (float2)(0.5F * (variance.x - variance.y), all.spread.covariance.x);
        const float major = 0.5F * (variance.x + variance.y) + sqrt(stretch.x * stretch.x + stretch.y * stretch.y);
        const float minor = (variance.x * variance.y - stretch.y * stretch.y) / max(major, FLT_MIN);
        const float angle = 90 * atan2pi(stretch.y, stretch.x);
        rows[i] = (ParticleRow){all.spread.centre.x,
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
        syncGroup();
        FOR_LOCAL (leader, 1) {
            const Totals all = totalsOf(box, slots + first, shapes + first, spacing);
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
