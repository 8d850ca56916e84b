// Convolves with large weights by overlap-save (Stockham, 1966): overlapping blocks of the picture are transformed,
// multiplied by the weights' spectrum, and transformed back. Two blocks go at once, as the parts of one complex block.
//
// A group takes LINES rows or columns of one such pair. Reading the picture is part of the first kernel, the product
// of the second and writing of the third, and only a few pairs are under way, so what lies between stays in the cache.

#include "kernels/filter/border.cl"
#include "kernels/filter/fourier_panel.cl"

// A CPU writes a row at a time.
enum { LinesTogether = GROUP == 1 ? 1 : LINES };
enum { PanelSize = BlockSide * LINES, PartSize = BlockSide * BlockSide };

typedef struct {
    int plane;   // Where it starts among the samples, or -1 past the last block
    int2 corner; // Of its output
} Block;

// `picture` is its width, height and channels.
static inline Block blockAt(int number, int4 picture, int2 weights)
{
    const int2 step = BlockSide + 1 - weights;
    const int2 count = max((picture.xy + step - 1) / step, 1);
    const int channel = number / (count.x * count.y);
    return (Block){channel < picture.z ? channel * picture.x * picture.y : -1,
                   step * (int2)(number % count.x, number / count.x % count.y)};
}

// Between the kernels, each part of a pair is kept as the panels of its rows, one after another.
static inline size_t startOfPair(void)
{
    return get_global_id(1) * 2 * PartSize;
}

__attribute__((always_inline)) static inline void readRows(global const SAMPLE* input, Block block, int4 picture,
                                                           int2 weights, int border, local float* part,
                                                           global uint* hasHoles)
{
    const int2 origin = block.corner - (weights - 1) / 2 + (int2)(0, get_group_id(0) * LINES);
    const bool isInside = origin.x >= 0 && origin.x + BlockSide <= picture.x;
    bool foundHole = false;
    FOR_SHARE (i, Butterflies * LINES) {
        const uint line = (uint)i % LINES;
        const uint point = (uint)i / LINES;
        const int row = block.plane < 0 ? -1 : fold(origin.y + line, picture.y, border);
        global const SAMPLE* samples = input + block.plane + row * picture.x;
        float values[Radix];
        if (isInside && row >= 0) {
#pragma unroll
            for (uint k = 0; k < Radix; ++k)
                values[k] = samples[origin.x + point + k * Butterflies];
        } else {
#pragma unroll
            for (uint k = 0; k < Radix; ++k) {
                const int column = fold(origin.x + point + k * Butterflies, picture.x, border);
                values[k] = (row | column) < 0 ? 0.0F : samples[column];
            }
        }
#pragma unroll
        for (uint k = 0; k < Radix; ++k) {
            const bool isSound = fabs(values[k]) <= largestTransformed;
            foundHole |= !isSound;
            part[placeIn(point + k * Butterflies, line)] = isSound ? values[k] : 0;
        }
    }
    if (foundHole)
        atomic_or(hasHoles, 1);
}

// What is not finite would spoil its whole pair, so it is taken as zero, and holes.cl marks what it reaches.
GROUP_KERNEL void transformRows(global const SAMPLE* restrict input, int4 picture, int2 weights, int border,
                                int firstPair, global const float2* restrict roots, global float* restrict pairs,
                                global uint* hasHoles)
{
    local Panel panel;
    if (picture.z == 0)
        return;
    const int first = 2 * (firstPair + get_global_id(1));
    readRows(input, blockAt(first, picture, weights), picture, weights, border, panel.real, hasHoles);
    readRows(input, blockAt(first + 1, picture, weights), picture, weights, border, panel.imag, hasHoles);
    transform(&panel, roots);
    global float* own = pairs + startOfPair() + get_group_id(0) * PanelSize;
    FOR_SHARE (i, PanelSize) {
        own[i] = panel.real[placeIn((uint)i / LINES, (uint)i % LINES)];
        own[PartSize + i] = panel.imag[placeIn((uint)i / LINES, (uint)i % LINES)];
    }
}

// The group's columns cross each panel of rows in a square, which is turned over on the way.
__attribute__((always_inline)) static inline void copyColumns(global float* pairs, local Panel* panel, bool toPanel)
{
    global float* own = pairs + startOfPair() + get_group_id(0) * LINES * LINES;
#pragma unroll 8
    FOR_SHARE (i, PanelSize) {
        const uint square = (uint)i / (LINES * LINES);
        const uint inSquare = (uint)i % (LINES * LINES);
        const uint far = square * PanelSize + inSquare;
        const uint near = placeIn(square * LINES + inSquare % LINES, inSquare / LINES);
        if (toPanel) {
            panel->real[near] = own[far];
            panel->imag[near] = own[PartSize + far];
        } else {
            own[far] = panel->real[near];
            own[PartSize + far] = panel->imag[near];
        }
    }
}

// For the weights. `count` is that of the pairs.
GROUP_KERNEL void makeSpectrum(global float* restrict pairs, int count, global const float2* restrict roots,
                               global float* restrict spectrum)
{
    local Panel panel;
    if (count == 0)
        return;
    copyColumns(pairs, &panel, true);
    transform(&panel, roots);
    global float* own = spectrum + get_group_id(0) * PanelSize;
    FOR_SHARE (i, PanelSize) {
        own[i] = panel.real[placeIn((uint)i / LINES, (uint)i % LINES)];
        own[PartSize + i] = panel.imag[placeIn((uint)i / LINES, (uint)i % LINES)];
    }
}

GROUP_KERNEL void filterColumns(global float* restrict pairs, int count, global const float2* restrict roots,
                                global const float* restrict spectrum)
{
    local Panel panel;
    if (count == 0)
        return;
    copyColumns(pairs, &panel, true);
    transform(&panel, roots);
    global const float* own = spectrum + get_group_id(0) * PanelSize;
#pragma unroll 8
    FOR_SHARE (i, PanelSize / LANES) {
        const uint far = i * LANES;
        const uint near = placeIn(far / LINES, far % LINES);
        const Complex product = times((Complex){LOAD_LANES(panel.real + near), LOAD_LANES(panel.imag + near)},
                                      (Complex){LOAD_LANES(own + far), LOAD_LANES(own + PartSize + far)});
        STORE_LANES(product.real, panel.real + near);
        STORE_LANES(product.imag, panel.imag + near);
    }
    transformBack(&panel, roots);
    copyColumns(pairs, &panel, false);
}

// A block's first rows and columns have wrapped round, and are dropped.
static inline void writeRows(local const float* part, Block block, int4 picture, int2 weights, global float* output)
{
    const int2 origin = block.corner - (weights - 1) + (int2)(0, get_group_id(0) * LINES);
    const uint columns = min(BlockSide + 1 - weights.x, picture.x - block.corner.x);
    for (int line = 0; line < LINES && block.plane >= 0; line += LinesTogether) {
        FOR_SHARE (i, columns * LinesTogether) {
            const uint own = line + (uint)i % LinesTogether;
            const uint point = weights.x - 1 + (uint)i / LinesTogether;
            const int y = origin.y + own;
            if (y >= block.corner.y && y < picture.y)
                output[block.plane + y * picture.x + origin.x + (int)point] = part[placeIn(point, own)];
        }
    }
}

GROUP_KERNEL void restoreRows(global const float* restrict pairs, int4 picture, int2 weights, int firstPair,
                              global const float2* restrict roots, global float* restrict output)
{
    local Panel panel;
    if (picture.z == 0 || (int)(get_group_id(0) + 1) * LINES < weights.y)
        return;
    global const float* own = pairs + startOfPair() + get_group_id(0) * PanelSize;
#pragma unroll 8
    FOR_SHARE (i, PanelSize) {
        panel.real[placeIn((uint)i / LINES, (uint)i % LINES)] = own[i];
        panel.imag[placeIn((uint)i / LINES, (uint)i % LINES)] = own[PartSize + i];
    }
    transformBack(&panel, roots);
    const int first = 2 * (firstPair + get_global_id(1));
    writeRows(panel.real, blockAt(first, picture, weights), picture, weights, output);
    writeRows(panel.imag, blockAt(first + 1, picture, weights), picture, weights, output);
}
