// After an FFT convolution, directly sums the outputs that it left as NaN because its rounding error would swamp them
// ("faint" outputs). A work-item takes one cell or one output, and does nothing if there are none.
//
// Positions in the padded image start at the first tap of the first output. `shape` is width, height and channels.

#include "kernels/common/group.cl"
#include "kernels/filter/border.cl"
#include "kernels/filter/fourier_constants.h"

static inline int2 cellsOf(int4 shape, int2 taps)
{
    return (shape.xy + taps - 1 + CellSide - 1) / CellSide;
}

static inline float paddedValue(global const SAMPLE* row, int x, int width, int columns, int border)
{
    const int column = borderIndex(x - (columns - 1) / 2, width, border);
    return column < 0 ? 0.0F : row[column];
}

// All-zero areas are faint too, and would otherwise cost a full sum per pixel.
KERNEL_1D void findOccupiedCells(global const uint* flags, global const SAMPLE* restrict input, int4 shape, int2 taps,
                                 int border, global uchar* restrict isOccupied)
{
    const int2 cells = cellsOf(shape, taps);
    FOR_EACH_ITEM (i, flags[HasFaint] ? cells.x * cells.y * shape.z : 0) {
        const int2 corner = CellSide * (int2)(i % cells.x, i / cells.x % cells.y);
        global const SAMPLE* plane = input + i / (cells.x * cells.y) * shape.x * shape.y;
        bool found = false;
        for (int y = corner.y; y < corner.y + CellSide && !found; ++y) {
            const int row = borderIndex(y - (taps.y - 1) / 2, shape.y, border);
            for (int x = corner.x; x < corner.x + CellSide && row >= 0; ++x)
                found |= paddedValue(plane + row * shape.x, x, shape.x, taps.x, border) != 0;
        }
        isOccupied[i] = found;
    }
}

// Sums the taps from `first` up to `stop` for the output at `pixel`. The weights are rotated by 180°, row-major.
static inline float sumOfPart(global const SAMPLE* plane, int2 size, global const float* weights, int2 taps, int border,
                              int2 pixel, int2 first, int2 stop)
{
    float sum = 0;
    for (int y = first.y; y < stop.y; ++y) {
        const int row = borderIndex(y - (taps.y - 1) / 2, size.y, border);
        for (int x = first.x; x < stop.x && row >= 0; ++x)
            sum += weights[(y - pixel.y) * taps.x + x - pixel.x] *
                   paddedValue(plane + row * size.x, x, size.x, taps.x, border);
    }
    return sum;
}

KERNEL_1D void sumFaintOutputs(global const uint* flags, global const SAMPLE* restrict input, int4 shape,
                               global const float* restrict weights, int2 taps, int border,
                               global const uchar* restrict isOccupied, global float* restrict output)
{
    const int2 cells = cellsOf(shape, taps);
    FOR_EACH_GROUP (line, flags[HasFaint] ? shape.y * shape.z : 0) {
        const int channel = line / shape.y;
        FOR_LOCAL (x, shape.x) {
            if (!isnan(output[line * shape.x + x]))
                continue;
            const int2 pixel = (int2)(x, line % shape.y);
            const int2 stop = pixel + taps;
            float sum = 0;
            for (int down = pixel.y / CellSide; down * CellSide < stop.y && !isnan(sum); ++down) {
                for (int across = x / CellSide; across * CellSide < stop.x; ++across) {
                    const int2 corner = CellSide * (int2)(across, down);
                    if (isOccupied[(channel * cells.y + down) * cells.x + across])
                        sum += sumOfPart(input + channel * shape.x * shape.y, shape.xy, weights, taps, border, pixel,
                                         max(corner, pixel), min(corner + CellSide, stop));
                }
            }
            output[line * shape.x + x] = sum;
        }
    }
}
