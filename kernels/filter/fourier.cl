// FFT convolution by overlap-save (Stockham, 1966): overlapping blocks of the image are transformed, multiplied by the
// weights' spectrum, and transformed back. Two blocks form a pair: the real and imaginary part of one complex block.
//
// A group takes a panel: LINES rows or columns of one pair. Reading the image is fused into the first kernel, the
// product into the second and writing into the third. Few pairs are in flight, so intermediate data stays in the cache.
//
// The rounding error is uniform over a pair, so it can swamp a faint area. Outputs there are left as NaN, for
// direct_sums.cl.

#include "kernels/filter/border.cl"
#include "kernels/filter/fourier_constants.h"

#define RADIX_0 1
#define RADIX_1 Radix
#define RADIX_2 Radix
#include "kernels/common/fft_panel.cl"

enum { Butterflies = BlockSide / Radix };

// A CPU writes a row at a time.
enum { LinesTogether = GROUP == 1 ? 1 : LINES };
enum { NormsPerPanel = GROUP == 1 ? 1 : MaxNormsPerPanel };
enum { Panels = BlockSide / LINES, PanelSize = BlockSide * LINES, PartSize = BlockSide * BlockSide };

typedef struct {
    int plane;   // The offset of its channel in the samples, or -1 past the last block
    int2 corner; // Of its output
} Block;

// `shape` is width, height and channels.
static inline Block blockAt(int number, int4 shape, int2 weights)
{
    const int2 step = BlockSide + 1 - weights;
    const int2 count = max((shape.xy + step - 1) / step, 1);
    const int channel = number / (count.x * count.y);
    return (Block){channel < shape.z ? channel * shape.x * shape.y : -1,
                   step * (int2)(number % count.x, number / count.x % count.y)};
}

// Between kernels, the real and the imaginary part of a pair are each stored as consecutive panels of rows.
static inline size_t startOfPair(void)
{
    return get_global_id(1) * 2 * PartSize;
}

// Accumulates the sum of squares in `size->x`, and the largest magnitude in `size->y`.
__attribute__((always_inline)) static inline void readRows(global const SAMPLE* input, Block block, int4 shape,
                                                           int2 weights, int border, local float* part,
                                                           global uint* flags, float2* size)
{
    const int2 origin = block.corner - (weights - 1) / 2 + (int2)(0, get_group_id(0) * LINES);
    const bool isInside = origin.x >= 0 && origin.x + BlockSide <= shape.x;
    bool foundNan = false;
    FOR_LOCAL (i, Butterflies * LINES) {
        const uint line = (uint)i % LINES;
        const uint point = (uint)i / LINES;
        const int row = block.plane < 0 ? -1 : borderIndex(origin.y + line, shape.y, border);
        global const SAMPLE* samples = input + block.plane + row * shape.x;
        float values[Radix];
        if (isInside && row >= 0) {
#pragma unroll
            for (uint k = 0; k < Radix; ++k)
                values[k] = samples[origin.x + point + k * Butterflies];
        } else {
#pragma unroll
            for (uint k = 0; k < Radix; ++k) {
                const int column = borderIndex(origin.x + point + k * Butterflies, shape.x, border);
                values[k] = (row | column) < 0 ? 0.0F : samples[column];
            }
        }
#pragma unroll
        for (uint k = 0; k < Radix; ++k) {
            const float value = isnan(values[k]) ? 0 : values[k];
            foundNan |= isnan(values[k]);
            *size = (float2)(size->x + value * value, fabs(value) > size->y ? fabs(value) : size->y);
            part[panelIndex(point + k * Butterflies, line)] = value;
        }
    }
    if (foundNan)
        atomic_or(flags + HasNan, 1);
}

static inline float2 combineNorms(float2 a, float2 b)
{
    return (float2)(a.x + b.x, fmax(a.y, b.y));
}

// NaN would corrupt its whole pair, so it is read as zero, and holes.cl marks the outputs that it affects.
KERNEL_1D void transformRows(global const SAMPLE* restrict input, int4 shape, int2 weights, int border, int firstPair,
                             global const float2* restrict roots, global float* restrict pairs, global uint* flags,
                             global float2* restrict norms)
{
    local Panel panel;
#if GROUP > 1
    local float2 itemNorms[GROUP];
#endif
    if (shape.z == 0)
        return;
    const int first = 2 * (firstPair + get_global_id(1));
    float2 size = 0;
    readRows(input, blockAt(first, shape, weights), shape, weights, border, panel.real, flags, &size);
    readRows(input, blockAt(first + 1, shape, weights), shape, weights, border, panel.imag, flags, &size);
#if GROUP > 1
    itemNorms[get_local_id(0)] = size;
#endif
    transform(&panel, roots);
    global float* own = pairs + startOfPair() + get_group_id(0) * PanelSize;
    FOR_LOCAL (i, PanelSize) {
        own[i] = panel.real[panelIndex((uint)i / LINES, (uint)i % LINES)];
        own[PartSize + i] = panel.imag[panelIndex((uint)i / LINES, (uint)i % LINES)];
    }
    FOR_LOCAL (part, NormsPerPanel) {
#if GROUP > 1
#pragma unroll
        for (int item = NormsPerPanel; item < GROUP; item += NormsPerPanel)
            size = combineNorms(size, itemNorms[part + item]);
#endif
        norms[(get_global_id(1) * Panels + get_group_id(0)) * NormsPerPanel + part] = size;
    }
}

// The group's columns cross each panel of rows in a square, which is transposed during the copy.
__attribute__((always_inline)) static inline void copyColumns(global float* pairs, local Panel* panel, bool toPanel)
{
    global float* own = pairs + startOfPair() + get_group_id(0) * LINES * LINES;
#pragma unroll 8
    FOR_LOCAL (i, PanelSize) {
        const uint square = (uint)i / (LINES * LINES);
        const uint inSquare = (uint)i % (LINES * LINES);
        const uint far = square * PanelSize + inSquare;
        const uint near = panelIndex(square * LINES + inSquare % LINES, inSquare / LINES);
        if (toPanel) {
            panel->real[near] = own[far];
            panel->imag[near] = own[PartSize + far];
        } else {
            own[far] = panel->real[near];
            own[PartSize + far] = panel->imag[near];
        }
    }
}

// Computes the weights' spectrum. `count` is the number of pairs.
KERNEL_1D void makeSpectrum(global float* restrict pairs, int count, global const float2* restrict roots,
                            global float* restrict spectrum)
{
    local Panel panel;
    if (count == 0)
        return;
    copyColumns(pairs, &panel, true);
    transform(&panel, roots);
    global float* own = spectrum + get_group_id(0) * PanelSize;
    FOR_LOCAL (i, PanelSize) {
        own[i] = panel.real[panelIndex((uint)i / LINES, (uint)i % LINES)];
        own[PartSize + i] = panel.imag[panelIndex((uint)i / LINES, (uint)i % LINES)];
    }
}

// The limit below which the pair's input is faint; infinite if a value is too large to transform. `peakWeight` is the
// largest weight divided by the weights' gain. The panel is only scratch space.
__attribute__((always_inline)) static inline void findFaintLimit(global const float2* norms, float peakWeight,
                                                                 local Panel* panel, global float* limit)
{
    float2 size = 0;
    FOR_LOCAL (i, Panels * NormsPerPanel)
        size = combineNorms(size, norms[get_global_id(1) * Panels * NormsPerPanel + i]);
    vstore2(size, get_local_id(0), panel->real);
    syncGroup();
    if (!isGroupLeader())
        return;
#pragma unroll 16
    for (int item = 1; item < GROUP; ++item)
        size = combineNorms(size, vload2(item, panel->real));
    *limit = faintToRms * sqrt(size.x / (2 * PartSize)) + faintToPeak * peakWeight * size.y;
}

// One extra group per pair computes its faint limit.
KERNEL_1D void filterColumns(global float* restrict pairs, int count, global const float2* restrict roots,
                             global const float* restrict spectrum, global const float2* restrict norms,
                             float peakWeight, global float* restrict faintLimits)
{
    local Panel panel;
    if (count == 0)
        return;
    if (get_group_id(0) == Panels) {
        findFaintLimit(norms, peakWeight, &panel, faintLimits + get_global_id(1));
        return;
    }
    copyColumns(pairs, &panel, true);
    transform(&panel, roots);
    global const float* own = spectrum + get_group_id(0) * PanelSize;
#pragma unroll 8
    FOR_LOCAL (i, PanelSize / LANES) {
        const uint far = i * LANES;
        const uint near = panelIndex(far / LINES, far % LINES);
        const Complex product = times((Complex){LOAD_VEC(panel.real + near), LOAD_VEC(panel.imag + near)},
                                      (Complex){LOAD_VEC(own + far), LOAD_VEC(own + PartSize + far)});
        STORE_VEC(product.real, panel.real + near);
        STORE_VEC(product.imag, panel.imag + near);
    }
    inverseTransform(&panel, roots);
    copyColumns(pairs, &panel, false);
}

// Whether much of the weight falls on input that is not faint. `probes` are tap offsets, sampled by weight.
__attribute__((noinline)) static bool hasBrightInput(global const SAMPLE* plane, int2 size, int border, int2 pixel,
                                                     constant int2* probes, float limit)
{
    int bright = 0;
#pragma unroll
    for (int i = 0; i < Probes; ++i) {
        const int column = borderIndex(pixel.x + probes[i].x, size.x, border);
        const int row = borderIndex(pixel.y + probes[i].y, size.y, border);
        const float value = plane[max(row, 0) * size.x + max(column, 0)];
        bright += (row | column) >= 0 && fabs(value) > limit;
    }
    return bright >= MinBrightProbes;
}

// Terms that cancel by chance give one small output between large ones. Probing all of those would be slow.
__attribute__((always_inline)) static inline bool isZeroCrossing(local const float* part, uint point, uint line,
                                                                 float limit)
{
    return fabs(part[panelIndex(point, line)]) >= crossingToLimit * limit &&
           fabs(part[panelIndex((point - 1) % BlockSide, line)]) >= limit &&
           fabs(part[panelIndex((point + 1) % BlockSide, line)]) >= limit;
}

// A block's first rows and columns have wrapped around, and are discarded. `limits` are the faint limits of the input
// and the output. Returns whether any output was too faint.
__attribute__((always_inline)) static inline bool writeRows(local const float* part, Block block, int4 shape,
                                                            int2 weights, global const SAMPLE* input, int border,
                                                            constant int2* probes, float2 limits, global float* output)
{
    const int2 origin = block.corner - (weights - 1) + (int2)(0, get_group_id(0) * LINES);
    const uint columns = min(BlockSide + 1 - weights.x, shape.x - block.corner.x);
    bool foundFaint = false;
    for (int line = 0; line < LINES && block.plane >= 0; line += LinesTogether) {
        // Small outputs are rare, so they are noted here and examined afterwards. That keeps this loop free of calls.
        int firstSmall = INT_MAX;
        int lastSmall = -1;
        FOR_LOCAL (i, columns * LinesTogether) {
            const uint own = line + (uint)i % LinesTogether;
            const uint point = weights.x - 1 + (uint)i / LinesTogether;
            const int2 pixel = origin + (int2)(point, own);
            if (pixel.y < block.corner.y || pixel.y >= shape.y)
                continue;
            const float value = part[panelIndex(point, own)];
            output[block.plane + pixel.y * shape.x + pixel.x] = value;
            const bool isSmall = !(fabs(value) >= limits.y);
            firstSmall = isSmall ? min(firstSmall, i) : firstSmall;
            lastSmall = isSmall ? i : lastSmall;
        }
        // A work-item stays on one line, so this range is inside the image.
        for (int i = firstSmall; i <= lastSmall; i += GROUP) {
            const uint own = line + (uint)i % LinesTogether;
            const uint point = weights.x - 1 + (uint)i / LinesTogether;
            const int2 pixel = origin + (int2)(point, own);
            if (!(fabs(part[panelIndex(point, own)]) >= limits.y) && !isZeroCrossing(part, point, own, limits.y) &&
                !hasBrightInput(input + block.plane, shape.xy, border, pixel, probes, limits.x)) {
                output[block.plane + pixel.y * shape.x + pixel.x] = NAN;
                foundFaint = true;
            }
        }
    }
    return foundFaint;
}

KERNEL_1D void inverseTransformRows(global const float* restrict pairs, int4 shape, int2 weights, int firstPair,
                                    global const float2* restrict roots, global const SAMPLE* restrict input,
                                    int border, constant int2* restrict probes,
                                    global const float* restrict faintLimits, float gain, global float* restrict output,
                                    global uint* flags)
{
    local Panel panel;
    if (shape.z == 0 || (int)(get_group_id(0) + 1) * LINES < weights.y)
        return;
    // Every comparison with NaN is false, so an infinite limit makes all outputs faint.
    const float limit = faintLimits[get_global_id(1)];
    const float2 limits = isinf(limit) ? (float2)NAN : (float2)(limit, gain * limit);
    global const float* own = pairs + startOfPair() + get_group_id(0) * PanelSize;
#pragma unroll 8
    FOR_LOCAL (i, PanelSize) {
        panel.real[panelIndex((uint)i / LINES, (uint)i % LINES)] = own[i];
        panel.imag[panelIndex((uint)i / LINES, (uint)i % LINES)] = own[PartSize + i];
    }
    inverseTransform(&panel, roots);
    const int first = 2 * (firstPair + get_global_id(1));
    if (writeRows(panel.real, blockAt(first, shape, weights), shape, weights, input, border, probes, limits, output) |
        writeRows(panel.imag, blockAt(first + 1, shape, weights), shape, weights, input, border, probes, limits,
                  output))
        atomic_or(flags + HasFaint, 1);
}
