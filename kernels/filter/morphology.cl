// Erosion and dilation by a disc. EXTREME is min or max, or for floats fmin or fmax, which ignore NaN.
//
// A disc is a stack of chords. The extremes of windows 3, 9, 27... pixels wide are found first, each from three of the
// width before. Any chord is then covered by at most three windows, so the time grows with the radius, not the area.

#include "kernels/common/group.cl"
#include "kernels/common/sample_lanes.cl"

// An offset into the input if `level` is 0, and otherwise into that image of `windows`, counting from 1. Mirrors
// engine/ops/filter/disc.h.
typedef struct __attribute__((aligned(16))) {
    int x, y, level, unused;
} Tap;

// Writes image `outputLevel` of `output`, counting from 0. No tap is longer than `reach`. A work-item takes LANES by
// ROWS pixels.
KERNEL_2D void findExtremes(global const SAMPLE* input, global const SAMPLE* windows, int width, int height,
                            global const Tap* restrict taps, int tapCount, int reach, global SAMPLE* output,
                            int outputLevel)
{
    const int left = get_global_id(0) * LANES;
    const int top = get_global_id(1) * ROWS;
    if (left >= width || top >= height)
        return;
    const size_t channel = get_global_id(2) * width * height;
    const size_t image = get_global_size(2) * width * height;
    SampleVec extremes[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; ++row)
        extremes[row] = loadClamped(input + channel + min(top + row, height - 1) * width, left, width);
    const bool isInterior =
        left >= reach && left + LANES + reach <= width && top >= reach && top + ROWS + reach <= height;
    for (int i = 0; i < tapCount; ++i) {
        const Tap tap = taps[i];
        global const SAMPLE* source = (tap.level == 0 ? input : windows + (tap.level - 1) * image) + channel;
        if (isInterior) {
            source += (top + tap.y) * width + left + tap.x;
#pragma unroll
            for (int row = 0; row < ROWS; ++row)
                extremes[row] = EXTREME(extremes[row], LOAD_RAW_VEC(source + row * width));
            continue;
        }
#pragma unroll
        for (int row = 0; row < ROWS; ++row)
            extremes[row] = EXTREME(extremes[row], loadClamped(source + clamp(top + row + tap.y, 0, height - 1) * width,
                                                               left + tap.x, width));
    }
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        if (top + row < height)
            storeClipped(extremes[row], output + outputLevel * image + channel + (top + row) * width, left, width);
    }
}

// `larger` must not be below `smaller`.
KERNEL_2D void subtractSamples(global const SAMPLE* restrict larger, global const SAMPLE* restrict smaller, int width,
                               int height, global SAMPLE* restrict output)
{
    const size_t index = (get_global_id(2) * height + get_global_id(1)) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < height)
        output[index] = larger[index] - smaller[index];
}
