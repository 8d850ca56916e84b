// Convolves each plane with small weights, whose size, COLUMNS by TAPS, and BORDER are compiled in. Weights and
// additions are ordered as in convolve.cl, so the results are bit-identical.
//
// Such a filter is memory-bound, so this uses no local memory and no barrier. A work-item computes a strip four pixels
// wide and ROWS tall, from three aligned vectors per row; neighbouring work-items share those through the cache. The
// width must be a multiple of four and at least eight, and the height at least ROWS + TAPS.

#include "kernels/common/group.cl"
#include "kernels/common/join.cl"
#include "kernels/filter/border.cl"

enum { Run = 4, WindowWidth = 3 * Run };

typedef struct {
    float all[COLUMNS * TAPS];
} Weights;

#define WEIGHT_COUNT (TAPS * COLUMNS)
#include "kernels/filter/weights.cl"

// A branch-free borderIndex() for `i` less than `size` outside. For zero padding it returns the nearest index.
static inline int nearBorderIndex(int i, int size)
{
    if (BORDER == Wrap)
        return i < 0 ? i + size : i >= size ? i - size : i;
    if (BORDER == Reflect || BORDER == Mirror)
        return min(max(i, -i - (BORDER == Reflect)), 2 * size - 1 - i - (BORDER == Mirror));
    return clamp(i, 0, size - 1);
}

static inline float4 runAt(global const SAMPLE* address)
{
    return convert_float4(*(global const JOIN(SAMPLE, 4)*)address);
}

// The four pixels past the edge, ordered outwards, from the eight before it, ordered inwards.
static inline float4 pastEdge(float4 first, float4 second)
{
    if (BORDER == Mirror)
        return (float4)(first.yzw, second.x);
    return BORDER == Reflect ? first : (float4)(BORDER == Zero ? 0 : first.x);
}

// With vstore4() and vload4(), AMD's and Intel's compilers would keep the windows in memory instead of registers.
static inline void storeRun(float4 run, float* to)
{
    to[0] = run.x;
    to[1] = run.y;
    to[2] = run.z;
    to[3] = run.w;
}

static inline float4 loadRun(const float* from)
{
    return (float4)(from[0], from[1], from[2], from[3]);
}

__attribute__((always_inline)) static inline void readWindow(global const SAMPLE* row, int x, int width, bool isZero,
                                                             float* window)
{
    const bool isFirst = x == 0;
    const bool isLast = x + Run == width;
    const float4 own = runAt(row + x);
    float4 left = runAt(row + (!isFirst ? x - Run : BORDER == Wrap ? width - Run : x));
    float4 right = runAt(row + (!isLast ? x + Run : BORDER == Wrap ? 0 : x));
    if (BORDER != Wrap) {
        left = isFirst ? pastEdge(own, right).wzyx : left;
        right = isLast ? pastEdge(own.wzyx, left.wzyx) : right;
    }
    storeRun(isZero ? (float4)0 : left, window);
    storeRun(isZero ? (float4)0 : own, window + Run);
    storeRun(isZero ? (float4)0 : right, window + 2 * Run);
}

KERNEL_2D void convolveStrips(global const SAMPLE* restrict input, global float* restrict output, int width, int height,
                              WEIGHTS_ARGUMENT)
{
    const int2 start = (int2)(get_global_id(0) * Run, get_global_id(1) * ROWS);
    if (start.x >= width || start.y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    float windows[ROWS + TAPS - 1][WindowWidth];
#pragma unroll
    for (int row = 0; row < ROWS + TAPS - 1; ++row) {
        const int y = start.y + row - (TAPS - 1) / 2;
        readWindow(input + (planeStart + nearBorderIndex(y, height) * width), start.x, width,
                   BORDER == Zero && (uint)y >= height, windows[row]);
    }
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        float4 sum = 0;
#pragma unroll
        for (int i = 0; i < COLUMNS * TAPS; ++i)
            sum += WEIGHTS.all[i] * loadRun(windows[row + i % TAPS] + Run - (COLUMNS - 1) / 2 + i / TAPS);
        if (start.y + row < height)
            *(global float4*)(output + (planeStart + (start.y + row) * width + start.x)) = sum;
    }
}
