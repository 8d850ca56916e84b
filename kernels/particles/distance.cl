// The exact Euclidean distance from each pixel of a bit mask to its nearest zero.
//
// The distance within any one row takes a single load. A pixel searches the rows above and below it for the best. The
// best row never moves up as the pixel moves down, so anchor rows are solved first, and the pixels between two of them
// search only between their answers. The time thus hardly depends on the size of the objects.

#include "kernels/particles/bit_mask.cl"

// A word's zeros, and the x of the nearest zero before it and after it.
typedef int4 WordZeros;

enum { NoZero = 1 << 28 };
CONSTANT noZeroSquared = 1e15F;

// A work-item takes one row.
KERNEL_1D void findRowZeros(global const uint* restrict bits, Slab slab, global WordZeros* restrict table)
{
    FOR_EACH_ITEM (row, slab.height * slab.depth) {
        global const uint* words = bits + row * slab.words;
        global int* entries = (global int*)(table + row * slab.words);
        int before = -NoZero;
        int after = NoZero;
#pragma unroll 4
        for (int column = 0; column < slab.words; ++column) {
            const int mirrored = slab.words - 1 - column;
            const uint zeros = ~words[column] & validBitsOf(slab, column);
            const uint mirroredZeros = ~words[mirrored] & validBitsOf(slab, mirrored);
            entries[4 * column] = zeros;
            entries[4 * column + 1] = before;
            entries[4 * mirrored + 2] = after;
            before = zeros ? 32 * column + 31 - (int)clz(zeros) : before;
            after = mirroredZeros ? 32 * mirrored + lowestBitOf(mirroredZeros) : after;
        }
    }
}

// To the nearest zero of row `y`.
static inline float squaredDistanceVia(global const WordZeros* table, Slab slab, Spacing spacing, int3 pixel, int y)
{
    const WordZeros word = table[wordOf(slab, (int3)(pixel.x, y, pixel.z))];
    const uint upTo = (uint)word.x << (31 - (pixel.x & 31));
    const uint from = (uint)word.x >> (pixel.x & 31);
    const float across =
        spacing.x * min(upTo ? (int)clz(upTo) : pixel.x - word.y, from ? lowestBitOf(from) : word.z - pixel.x);
    const float down = spacing.y * (y - pixel.y);
    return across * across + down * down;
}

// Searches the rows from `bounds.x` to `bounds.y`, nearest first. `*row` gets the best.
static inline float searchRows(global const WordZeros* table, Slab slab, Spacing spacing, int3 pixel, int2 bounds,
                               int* row)
{
    const int nearest = *row = clamp(pixel.y, bounds.x, bounds.y);
    float best = squaredDistanceVia(table, slab, spacing, pixel, nearest);
#pragma unroll
    for (int step = -1; step <= 1; step += 2) {
        for (int y = nearest + step; y >= bounds.x && y <= bounds.y; y += step) {
            const float down = spacing.y * (y - pixel.y);
            if (down * down >= best)
                break;
            const float squared = squaredDistanceVia(table, slab, spacing, pixel, y);
            *row = squared < best ? y : *row;
            best = min(squared, best);
        }
    }
    return best;
}

// Each slice has an anchor at every AnchorSpacing rows.
static inline int anchorIndexOf(Slab slab, int3 pixel)
{
    const int perSlice = (slab.height + AnchorSpacing - 1) / AnchorSpacing;
    return (pixel.z * perSlice + pixel.y / AnchorSpacing) * slab.width + pixel.x;
}

// The answers of the two anchors around the pixel, among those that are `spacing` rows apart.
static inline int2 boundsFromAnchors(global const int* anchors, Slab slab, int3 pixel, int spacing)
{
    const int above = pixel.y / spacing * spacing;
    const int first = anchors[anchorIndexOf(slab, (int3)(pixel.x, above, pixel.z))];
    const int last = above + spacing < slab.height
                         ? anchors[anchorIndexOf(slab, (int3)(pixel.x, above + spacing, pixel.z))]
                         : slab.height - 1;
    return (int2)(min(first, last), max(first, last));
}

// Solves the anchors that are `rowSpacing` apart, within the bounds from those that are `solvedSpacing` apart, if any.
KERNEL_2D void findAnchorRows(global const WordZeros* restrict table, Slab slab, Spacing spacing, int rowSpacing,
                              int solvedSpacing, global int* anchors)
{
    const int3 pixel = (int3)(get_global_id(0), get_global_id(1) * rowSpacing, get_global_id(2));
    if (!isInImage(slab, pixel) || (solvedSpacing > 0 && pixel.y % solvedSpacing == 0))
        return;
    int row;
    searchRows(table, slab, spacing, pixel,
               solvedSpacing > 0 ? boundsFromAnchors(anchors, slab, pixel, solvedSpacing) : (int2)(0, slab.height - 1),
               &row);
    anchors[anchorIndexOf(slab, pixel)] = row;
}

// Within each slice. One that has no zero gets `ifNoZero`.
KERNEL_2D void findDistances(global const uint* restrict bits, global const WordZeros* restrict table,
                             global const int* restrict anchors, Slab slab, Spacing spacing, float ifNoZero,
                             global float* restrict distances)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    int row;
    const float squared =
        bitAt(bits, slab, pixel)
            ? searchRows(table, slab, spacing, pixel, boundsFromAnchors(anchors, slab, pixel, AnchorSpacing), &row)
            : 0;
    distances[indexOf(slab, pixel)] = squared < noZeroSquared ? sqrt(squared) : ifNoZero;
}

// Extends the distances within slices to the volume, looking at most `reach` slices to either side.
KERNEL_2D void findDistancesAcrossSlices(global const float* restrict inSlices, Slab slab, float sliceSpacing,
                                         int reach, global float* restrict distances)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    float best = inSlices[indexOf(slab, pixel)];
    for (int offset = 1; offset <= reach && offset * sliceSpacing < best; ++offset) {
#pragma unroll
        for (int side = -1; side <= 1; side += 2) {
            const int3 other = pixel + (int3)(0, 0, side * offset);
            const float within = isIn(slab.area, other) ? inSlices[indexOf(slab, other)] : best;
            best = min(best, sqrt(within * within + offset * sliceSpacing * offset * sliceSpacing));
        }
    }
    distances[indexOf(slab, pixel)] = best;
}
