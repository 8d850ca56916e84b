// FFT convolution of a real image or volume of any size, one axis at a time.
//
// An axis is cut into blocks of LENGTH slots. A table gives for each slot the sample to read and the one to write, so
// padding, wrapping and overlap-save (Stockham, 1966) need no copies. A group transforms LINES lines in local memory.
// Along x, two real rows form one complex line, and only half of each row's spectrum is stored.

#include "kernels/common/fft_panel.cl"
#include "kernels/restore/levels.cl"

// Along one axis: x is the index to read, and y the one to write. -1 means none.
typedef int2 Slot;

// Mirrors engine/ops/restore/block_convolution.cpp.
typedef struct {
    int width, height;   // Of the real array that is read or written
    int slotsY, slotsZ;  // In all blocks
    int pitch, rowPitch; // Of a spectrum's row: in one block, and in all
} Rows;

enum { Frequencies = LENGTH / 2 + 1, RowsPerGroup = 2 * LINES };

static inline bool isDone(global const Levels* levels, int round)
{
    return round >= 0 && round >= levels->rounds;
}

// The index of each of the group's rows in the real array, or -1.
static inline void findRowStarts(Rows rows, global const Slot* slotsY, global const Slot* slotsZ, bool isWritten,
                                 local int* starts)
{
    FOR_LOCAL (i, RowsPerGroup) {
        const int row = get_group_id(0) * RowsPerGroup + i;
        starts[i] = -1;
        if (row >= rows.slotsY * rows.slotsZ)
            continue;
        const int y = isWritten ? slotsY[row % rows.slotsY].y : slotsY[row % rows.slotsY].x;
        const int z = isWritten ? slotsZ[row / rows.slotsY].y : slotsZ[row / rows.slotsY].x;
        if (y >= 0 && z >= 0)
            starts[i] = (z * rows.height + y) * rows.width;
    }
    syncGroup();
}

static inline size_t startOfSpectrum(Rows rows, uint line)
{
    return (get_group_id(0) * RowsPerGroup + 2 * line) * rows.rowPitch + get_group_id(1) * rows.pitch;
}

static inline bool hasLine(Rows rows, uint line)
{
    return get_group_id(0) * RowsPerGroup + 2 * line < rows.slotsY * rows.slotsZ;
}

// `positions` has for each stored frequency its position in the digit-reversed line, and that of its negative.
KERNEL_1D void transformRealRows(global const float* restrict input, Rows rows, global const Slot* restrict slotsX,
                                 global const Slot* restrict slotsY, global const Slot* restrict slotsZ,
                                 global const float2* restrict roots, global const int2* restrict positions,
                                 global const Levels* restrict levels, int round, global float2* restrict spectrum)
{
    local Panel panel;
    local int starts[RowsPerGroup];
    if (rows.width == 0 || isDone(levels, round))
        return;
    findRowStarts(rows, slotsY, slotsZ, false, starts);
#pragma unroll 4
    FOR_LOCAL (point, LENGTH) {
        const int x = slotsX[get_group_id(1) * LENGTH + point].x;
#pragma unroll
        for (int line = 0; line < LINES; ++line) {
            panel.real[panelIndex(point, line)] = (x | starts[2 * line]) < 0 ? 0 : input[starts[2 * line] + x];
            panel.imag[panelIndex(point, line)] = (x | starts[2 * line + 1]) < 0 ? 0 : input[starts[2 * line + 1] + x];
        }
    }
    transform(&panel, roots);
    for (uint line = 0; line < LINES && hasLine(rows, line); ++line) {
        global float2* pair = spectrum + startOfSpectrum(rows, line);
        FOR_LOCAL (i, rows.pitch) {
            const int2 position = positions[min(i, Frequencies - 1)];
            const float2 own =
                (float2)(panel.real[panelIndex(position.x, line)], panel.imag[panelIndex(position.x, line)]);
            const float2 mirrored =
                (float2)(panel.real[panelIndex(position.y, line)], panel.imag[panelIndex(position.y, line)]);
            pair[i] = 0.5F * (float2)(own.x + mirrored.x, own.y - mirrored.y);
            pair[rows.rowPitch + i] = 0.5F * (float2)(own.y + mirrored.y, mirrored.x - own.x);
        }
    }
}

// The relative difference of the observation from its prediction. Missing data asks for no change, and saturated data
// for no decrease.
static inline float residualOf(float observed, float predicted, Levels levels)
{
    const float positive = predicted > 0 ? predicted : 0;
    const float residual = (observed - positive) / (positive + levels.pedestal);
    return observed != observed || (observed >= levels.saturation && residual < 0) ? 0 : residual;
}

// `other` is the observation or the estimate, as `task` needs. It may be `output`.
KERNEL_1D void restoreRealRows(global const float2* restrict spectrum, Rows rows, global const Slot* restrict slotsX,
                               global const Slot* restrict slotsY, global const Slot* restrict slotsZ,
                               global const float2* restrict roots, global const int2* restrict positions,
                               global const Levels* restrict levels, int round, int task, global const float* other,
                               global float* output)
{
    local Panel panel;
    local int starts[RowsPerGroup];
    if (rows.width == 0 || isDone(levels, round))
        return;
    findRowStarts(rows, slotsY, slotsZ, true, starts);
#pragma unroll 2
    FOR_LOCAL (i, Frequencies) {
        const int2 position = positions[i];
#pragma unroll
        for (uint line = 0; line < LINES; ++line) {
            global const float2* pair = spectrum + startOfSpectrum(rows, hasLine(rows, line) ? line : 0);
            const float2 a = pair[i];
            const float2 b = pair[rows.rowPitch + i];
            panel.real[panelIndex(position.y, line)] = a.x + b.y;
            panel.imag[panelIndex(position.y, line)] = b.x - a.y;
            panel.real[panelIndex(position.x, line)] = a.x - b.y;
            panel.imag[panelIndex(position.x, line)] = a.y + b.x;
        }
    }
    inverseTransform(&panel, roots);

    // A GPU loads all of a work-item's inputs before it stores, since the two might be one array.
    enum { Steps = GROUP == 1 ? 1 : (LENGTH + GROUP - 1) / GROUP };
    const Levels own = *levels;
    for (int row = 0; row < RowsPerGroup; ++row) {
        local const float* part = row % 2 ? panel.imag : panel.real;
        const int start = starts[row];
        FOR_LOCAL (first, start < 0 ? 0 : GROUP == 1 ? LENGTH : GROUP) {
            int columns[Steps];
            float others[Steps];
#pragma unroll
            for (int step = 0; step < Steps; ++step) {
                columns[step] =
                    first + step * GROUP < LENGTH ? slotsX[get_group_id(1) * LENGTH + first + step * GROUP].y : -1;
                others[step] = columns[step] >= 0 && task != StoreResult ? other[start + columns[step]] : 0;
            }
#pragma unroll
            for (int step = 0; step < Steps; ++step) {
                if (columns[step] < 0)
                    continue;
                const float value = part[panelIndex(first + step * GROUP, row / 2)];
                output[start + columns[step]] = task == StoreResult     ? value
                                                : task == StoreResidual ? residualOf(others[step], value, own)
                                                                        : others[step] * (value > -1 ? 1 + value : 0);
            }
        }
    }
}

static inline Complex loadComplex(global const float2* values)
{
#if LANES == 1
    const float2 value = *values;
    return (Complex){value.x, value.y};
#else
    const float16 both = vload16(0, (global const float*)values);
    return (Complex){both.even, both.odd};
#endif
}

static inline void storeComplex(Complex value, global float2* values)
{
#if LANES == 1
    *values = (float2)(value.real, value.imag);
#else
    float16 both;
    both.even = value.real;
    both.odd = value.imag;
    vstore16(both, 0, (global float*)values);
#endif
}

// Mirrors engine/ops/restore/block_convolution.cpp.
typedef struct {
    uint stride;          // From one point of a line to the next
    uint pitch, rowPitch; // As in Rows
    uint blockRows;       // The rows of one block that lie within `stride`
} Columns;

// `filter` is the spectrum of one block, which serves for all.
KERNEL_1D void transformColumns(global float2* restrict spectrum, Columns columns, global const float2* restrict roots,
                                int task, global const float2* restrict filter, global const Levels* restrict levels,
                                int round)
{
    local Panel panel;
    if (columns.stride == 0 || isDone(levels, round))
        return;
    const uint panels = columns.stride / LINES;
    const uint firstLine = (uint)get_group_id(0) % panels * LINES;
    global float2* own = spectrum + ((size_t)((uint)get_group_id(0) / panels) * LENGTH * columns.stride + firstLine);
#pragma unroll 8
    FOR_LOCAL (i, LENGTH * LINES / LANES) {
        const uint2 position = (uint2)((uint)i * LANES / LINES, (uint)i * LANES % LINES);
        const Complex value = loadComplex(own + (position.x * columns.stride + position.y));
        STORE_VEC(value.real, panel.real + panelIndex(position.x, position.y));
        STORE_VEC(value.imag, panel.imag + panelIndex(position.x, position.y));
    }
    if (task != Inverse)
        transform(&panel, roots);
    if (task == Multiply || task == MultiplyByConjugate) {
        filter += firstLine / columns.rowPitch % columns.blockRows * columns.pitch + firstLine % columns.pitch;
        const float sign = task == Multiply ? 1 : -1;
#pragma unroll 8
        FOR_LOCAL (i, LENGTH * LINES / LANES) {
            const uint2 position = (uint2)((uint)i * LANES / LINES, (uint)i * LANES % LINES);
            const uint near = panelIndex(position.x, position.y);
            const Complex factor = loadComplex(filter + (position.x * columns.blockRows * columns.pitch + position.y));
            const Complex product = times((Complex){LOAD_VEC(panel.real + near), LOAD_VEC(panel.imag + near)},
                                          (Complex){factor.real, sign * factor.imag});
            STORE_VEC(product.real, panel.real + near);
            STORE_VEC(product.imag, panel.imag + near);
        }
    }
    if (task != Forward)
        inverseTransform(&panel, roots);
#pragma unroll 8
    FOR_LOCAL (i, LENGTH * LINES / LANES) {
        const uint2 position = (uint2)((uint)i * LANES / LINES, (uint)i * LANES % LINES);
        const uint near = panelIndex(position.x, position.y);
        storeComplex((Complex){LOAD_VEC(panel.real + near), LOAD_VEC(panel.imag + near)},
                     own + (position.x * columns.stride + position.y));
    }
}
