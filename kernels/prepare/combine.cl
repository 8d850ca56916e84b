// Arithmetic between two images of one size. `other` is of type OTHER with interleaved channels. An image with one
// channel serves for all. A work-item computes one sample.

#include "kernels/common/group.cl"

enum { Subtract, Add, Multiply, Divide, Min, Max };

// Each image's channels are used from `x` up to `y` of its range.
KERNEL_2D void combine(global const OTHER* restrict other, int otherChannels, int2 otherRange,
                       global const SAMPLE* restrict input, int2 range, int width, int height, int arithmetic,
                       global float* restrict output)
{
    if (get_global_id(0) >= width || get_global_id(1) >= height)
        return;
    const int pixel = get_global_id(1) * width + get_global_id(0);
    const int channel = get_global_id(2);
    const float a = other[pixel * otherChannels + min(otherRange.x + channel, otherRange.y - 1)];
    const float b = input[min(range.x + channel, range.y - 1) * width * height + pixel];
    const float results[] = {[Subtract] = a - b, [Add] = a + b,    [Multiply] = a * b, [Divide] = b == 0 ? NAN : a / b,
                             [Min] = min(a, b),  [Max] = max(a, b)};
    output[channel * width * height + pixel] = isnan(a) || isnan(b) ? NAN : results[arithmetic];
}
