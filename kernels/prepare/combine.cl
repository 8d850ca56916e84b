// Arithmetic between two images of one size. `other` is of type OTHER with interleaved channels. An image with one
// channel serves for all. A work-item computes a strip of samples.

#include "kernels/common/strips.cl"

enum { Subtract, Add, Multiply, Divide, Min, Max };

static inline float combined(float a, float b, int arithmetic)
{
    switch (arithmetic) {
    case Subtract:
        return a - b;
    case Add:
        return a + b;
    case Multiply:
        return a * b;
    case Divide:
        return b == 0 ? NAN : a / b;
    default:
        return isnan(a) || isnan(b) ? NAN : arithmetic == Min ? min(a, b) : max(a, b);
    }
}

// Each image's channels are used from `x` up to `y` of its range.
KERNEL_2D void combine(global const OTHER* restrict other, int otherChannels, int2 otherRange,
                       global const SAMPLE* restrict input, int2 range, int2 size, int arithmetic,
                       global float* restrict output)
{
    if (!isInStrip(size, 0))
        return;
    const int channel = get_global_id(2);
    float a[ROWS];
    float b[ROWS];
    FOR_STRIP (i) {
        const int pixel = stripIndex(size, size.x, i);
        a[i] = other[pixel * otherChannels + min(otherRange.x + channel, otherRange.y - 1)];
        b[i] = input[min(range.x + channel, range.y - 1) * size.x * size.y + pixel];
    }
    STORE_STRIP(output + channel * size.x * size.y, size, 1, i, combined(a[i], b[i], arithmetic));
}
