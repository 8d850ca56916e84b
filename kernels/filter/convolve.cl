// Convolves each plane of a picture with weights of any size. Both passes of a separable filter use it too.
//
// A work-item makes a strip of ROWS rows, LANES pixels wide: one pixel on a GPU, where neighbouring work-items then
// read neighbouring addresses, and a whole vector on a CPU. For each column of weights it slides a window of ROWS
// pixels down the picture in registers, so that one load feeds ROWS multiply-adds. The size of the weights is not
// compiled in: one program serves every size, and a slider never waits for the compiler.
//
// WEIGHTS is the weights' address space. They come turned by 180°, column by column.

#include "kernels/common/group.cl"

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#if LANES == 1
typedef float Pixels;
#define LOAD_PIXELS(address) ((float)*(address))
#define STORE_PIXELS(pixels, address) (*(address) = (pixels))
#else
typedef JOIN(float, LANES) Pixels;
#define LOAD_PIXELS(address) JOIN(convert_float, LANES)(JOIN(vload, LANES)(0, address))
#define STORE_PIXELS(pixels, address) JOIN(vstore, LANES)(pixels, 0, address)
#endif

// As Border in engine/ops/filter/convolution.h.
enum { Nearest, Reflect, Mirror, Wrap, Zero };

typedef struct {
    global const SAMPLE* samples;
    int width, height, border;
} Plane;

// The place inside 0..size that stands for `i`, or -1 for a zero.
static inline int fold(int i, int size, int border)
{
    if (i >= 0 && i < size)
        return i;
    if (border == Zero)
        return -1;
    if (border == Nearest || size == 1)
        return clamp(i, 0, size - 1);
    const int period = border == Wrap ? size : border == Reflect ? 2 * size : 2 * size - 2;
    const int phase = (i % period + period) % period;
    return phase < size ? phase : period - phase - (border == Reflect);
}

// Not inlined: it is rarely run, and a copy at each of its many calls would triple the time to compile.
__attribute__((noinline)) static Pixels loadPastBorder(global const SAMPLE* samples, int width, int height, int border,
                                                       int x, int y)
{
    const int row = fold(y, height, border);
    if (row < 0)
        return 0;
    if (x >= 0 && x + LANES <= width)
        return LOAD_PIXELS(samples + row * width + x);
    float lanes[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const int column = fold(x + lane, width, border);
        lanes[lane] = column < 0 ? 0 : samples[row * width + column];
    }
    return LOAD_PIXELS(lanes);
}

static inline Pixels load(Plane plane, int x, int y, bool surelyInside)
{
    if (surelyInside || (x >= 0 && x + LANES <= plane.width && y >= 0 && y < plane.height))
        return LOAD_PIXELS(plane.samples + (y * plane.width + x));
    return loadPastBorder(plane.samples, plane.width, plane.height, plane.border, x, y);
}

// Inlined once for each value of `surelyInside`, so that the inner strips test no bounds.
__attribute__((always_inline)) static inline void sumStrip(Plane plane, int left, int top, WEIGHTS const float* weights,
                                                           int columns, int rows, bool surelyInside, Pixels* sums)
{
    for (int x = left; x < left + columns; ++x) {
        Pixels window[ROWS];
#pragma unroll
        for (int row = 0; row < ROWS - 1; ++row)
            window[row] = load(plane, x, top + row, surelyInside);

        // After ROWS taps the window has turned full circle, so every index below is a constant.
        for (int first = 0; first < rows; first += ROWS) {
#pragma unroll
            for (int tap = 0; tap < ROWS; ++tap) {
                if (first + tap >= rows)
                    break;
                window[(tap + ROWS - 1) % ROWS] = load(plane, x, top + first + tap + ROWS - 1, surelyInside);
                const float weight = weights[first + tap];
#pragma unroll
                for (int row = 0; row < ROWS; ++row)
                    sums[row] += weight * window[(tap + row) % ROWS];
            }
        }
        weights += rows;
    }
}

PLANE_KERNEL void convolve(global const SAMPLE* restrict input, global float* restrict output, int width, int height,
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

    Pixels sums[ROWS] = {0};
    if (left >= 0 && top >= 0 && left + columns + LANES - 1 <= width && top + rows + ROWS - 1 <= height)
        sumStrip(plane, left, top, weights, columns, rows, true, sums);
    else
        sumStrip(plane, left, top, weights, columns, rows, false, sums);

#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        if (y + row >= height)
            break;
        global float* target = output + (planeStart + (y + row) * width + x);
        if (x + LANES <= width) {
            STORE_PIXELS(sums[row], target);
        } else {
            float lanes[LANES];
            STORE_PIXELS(sums[row], lanes);
            for (int lane = 0; x + lane < width; ++lane)
                target[lane] = lanes[lane];
        }
    }
}
