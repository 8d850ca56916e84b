// A user's kernel takes each channel as floats in a separate buffer. A work-item copies a strip of samples.

#include "kernels/common/strips.cl"

KERNEL_2D void takeChannel(global const SAMPLE* restrict planes, global float* restrict plane, int2 size, int channel)
{
    if (!isInStrip(size, 0))
        return;
    float values[ROWS];
    FOR_STRIP (i)
        values[i] = planes[channel * size.x * size.y + stripIndex(size, size.x, i)];
    STORE_STRIP(plane, size, 1, i, values[i]);
}

KERNEL_2D void clearChannel(global float* plane, int2 size)
{
    STORE_STRIP(plane, size, 1, i, 0);
}
