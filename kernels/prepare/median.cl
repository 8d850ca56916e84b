// Median filter over a square, for each channel. A work-item computes one sample.
//
// It finds the median bit by bit from the top: a bit is set if at most half of the square lies below the value so far.
// That is exact for any size, and needs only a counter, so it stays in registers. NaN is missing data and is ignored;
// the result is NaN where most of the square is NaN.

#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"

enum { SampleBits = 8 * sizeof(SAMPLE), IsFloat = sizeof(SAMPLE) == sizeof(float) };

KERNEL_2D void median(global const SAMPLE* restrict input, global SAMPLE* restrict output, int width, int height,
                      int radius)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int planeStart = get_global_id(2) * width * height;
    const int area = (2 * radius + 1) * (2 * radius + 1);

    int present = area;
    uint word = 0;
    for (uint bit = 1U << (SampleBits - 1); bit != 0; bit >>= 1) {
        int below = 0;
        int missing = 0;
        for (int down = -radius; down <= radius; ++down) {
            global const SAMPLE* row = input + (planeStart + clamp(y + down, 0, height - 1) * width);
            for (int across = -radius; across <= radius; ++across) {
                const SAMPLE sample = row[clamp(x + across, 0, width - 1)];
                const bool isMissing = IsFloat && isnan((float)sample);
                missing += isMissing;
                below += !isMissing && (IsFloat ? floatToOrderedUint(sample) : (uint)sample) < (word | bit);
            }
        }
        present = area - missing;
        if (below <= present / 2)
            word |= bit;
    }
    if (IsFloat && 2 * present < area)
        word = floatToOrderedUint(NAN);
    output[planeStart + y * width + x] = IsFloat ? (SAMPLE)orderedUintToFloat(word) : (SAMPLE)word;
}
