// Steps in which a pixel depends only on itself. A work-item computes a strip of samples.

#include "kernels/common/brightness.cl"
#include "kernels/common/strips.cl"

// The planes are treated as one tall image.
KERNEL_2D void subtractFrom(global const SAMPLE* restrict input, global SAMPLE* restrict output, int2 size, float white)
{
    if (!isInStrip(size, 0))
        return;
    float values[ROWS];
    FOR_STRIP (i)
        values[i] = input[stripIndex(size, size.x, i)];
    STORE_STRIP(output, size, 1, i, white - values[i]);
}

KERNEL_2D void takeBrightness(global const SAMPLE* restrict input, global float* restrict output, int2 size,
                              int channels)
{
    if (!isInStrip(size, 0))
        return;
    float values[ROWS];
    FOR_STRIP (i)
        values[i] = brightness(input, size.x * size.y, channels, stripIndex(size, size.x, i));
    STORE_STRIP(output, size, 1, i, values[i]);
}
