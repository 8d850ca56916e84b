// Convolves each plane with weights of any size. Also used for both passes of a separable filter.
//
// A work-item computes a strip of ROWS rows by LANES pixels: one pixel on a GPU, so that reads coalesce, and a full
// vector on a CPU. For each column of weights it slides a window of ROWS pixels down the image in registers, so that
// one load feeds ROWS multiply-adds. The weights' size is not compiled in, so this is the fallback while dense.cl and
// separable.cl compile, and for weights too large for them.
//
// WEIGHTS is the weights' address space. They are rotated by 180°, in column-major order.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"
#include "kernels/filter/border.cl"

typedef struct {
    global const SAMPLE* samples;
    int width, height, border;
} Plane;

// Not inlined: it is rarely run, and a copy at each of its many calls would triple the time to compile.
__attribute__((noinline)) static FloatVec loadPastBorder(global const SAMPLE* samples, int width, int height,
                                                         int border, int x, int y)
{
    const int row = borderIndex(y, height, border);
    if (row < 0)
        return 0;
    if (x >= 0 && x + LANES <= width)
        return LOAD_VEC(samples + row * width + x);
    float lanes[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const int column = borderIndex(x + lane, width, border);
        lanes[lane] = column < 0 ? 0 : samples[row * width + column];
    }
    return LOAD_VEC(lanes);
}

static inline FloatVec load(Plane plane, int x, int y, bool isInterior)
{
    if (isInterior || (x >= 0 && x + LANES <= plane.width && y >= 0 && y < plane.height))
        return LOAD_VEC(plane.samples + (y * plane.width + x));
    return loadPastBorder(plane.samples, plane.width, plane.height, plane.border, x, y);
}

// Inlined once for each value of `isInterior`, so that the inner strips test no bounds.
__attribute__((always_inline)) static inline void sumStrip(Plane plane, int left, int top, WEIGHTS const float* weights,
                                                           int columns, int rows, bool isInterior, FloatVec* sums)
{
    for (int x = left; x < left + columns; ++x) {
        FloatVec window[ROWS];
#pragma unroll
        for (int row = 0; row < ROWS - 1; ++row)
            window[row] = load(plane, x, top + row, isInterior);

        // The circular window repeats after ROWS taps, so every index below is a constant.
        for (int first = 0; first < rows; first += ROWS) {
#pragma unroll
            for (int tap = 0; tap < ROWS; ++tap) {
                if (first + tap >= rows)
                    break;
                window[(tap + ROWS - 1) % ROWS] = load(plane, x, top + first + tap + ROWS - 1, isInterior);
                const float weight = weights[first + tap];
#pragma unroll
                for (int row = 0; row < ROWS; ++row)
                    sums[row] += weight * window[(tap + row) % ROWS];
            }
        }
        weights += rows;
    }
}

// Stores at most `remaining` pixels.
static inline void storeWithin(FloatVec pixels, global float* target, int remaining)
{
    if (remaining >= LANES) {
        STORE_VEC(pixels, target);
    } else if (LANES > 1) {
        float lanes[LANES];
        STORE_VEC(pixels, lanes);
        for (int lane = 0; lane < remaining; ++lane)
            target[lane] = lanes[lane];
    }
}

KERNEL_2D void convolve(global const SAMPLE* restrict input, global float* restrict output, int width, int height,
                        WEIGHTS const float* restrict weights, int columns, int rows, int border)
{
    const int x = get_global_id(0) * LANES;
    const int y = get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    const Plane plane = {input + planeStart, width, height, border};
    const int left = x - (columns - 1) / 2;
    const int top = y - (rows - 1) / 2;

    FloatVec sums[ROWS] = {0};
    if (left >= 0 && top >= 0 && left + columns + LANES - 1 <= width && top + rows + ROWS - 1 <= height)
        sumStrip(plane, left, top, weights, columns, rows, true, sums);
    else
        sumStrip(plane, left, top, weights, columns, rows, false, sums);

#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        if (y + row >= height)
            break;
        storeWithin(sums[row], output + (planeStart + (y + row) * width + x), width - x);
    }
}
