// After an FFT convolution, sets every output to NaN whose weights cover a NaN: first along the rows, then along the
// columns. A work-item takes one sample, and does nothing if the image has no NaN.

#include "kernels/common/group.cl"
#include "kernels/filter/border.cl"
#include "kernels/filter/fourier_constants.h"

// `shape` is width, height and channels.
KERNEL_1D void spreadNanAlongRows(global const uint* flags, global const float* restrict input, int4 shape, int columns,
                                  int border, global uchar* restrict isNear)
{
    FOR_EACH_ITEM (i, flags[HasNan] ? shape.x * shape.y * shape.z : 0) {
        const int x = i % shape.x;
        bool found = false;
        for (int tap = 0; tap < columns && !found; ++tap) {
            const int column = borderIndex(x - (columns - 1) / 2 + tap, shape.x, border);
            found = column >= 0 && isnan(input[i - x + column]);
        }
        isNear[i] = found;
    }
}

KERNEL_1D void spreadNanAlongColumns(global const uint* flags, global const uchar* restrict isNear, int4 shape,
                                     int rows, int border, global float* restrict output)
{
    FOR_EACH_ITEM (i, flags[HasNan] ? shape.x * shape.y * shape.z : 0) {
        const int y = i / shape.x % shape.y;
        bool found = false;
        for (int tap = 0; tap < rows && !found; ++tap) {
            const int row = borderIndex(y - (rows - 1) / 2 + tap, shape.y, border);
            found = row >= 0 && isNear[(int)i + (row - y) * shape.x];
        }
        if (found)
            output[i] = NAN;
    }
}
