// A user's kernel takes each channel as floats in a separate buffer. A work-item copies one sample.

#include "kernels/common/group.cl"

KERNEL_2D void takeChannel(global const SAMPLE* restrict planes, global float* restrict plane, int width, int height,
                           int channel)
{
    const int i = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < height)
        plane[i] = planes[channel * width * height + i];
}

KERNEL_2D void clearChannel(global float* plane, int width, int height)
{
    if (get_global_id(0) < width && get_global_id(1) < height)
        plane[get_global_id(1) * width + get_global_id(0)] = 0;
}

KERNEL_2D void putChannel(global const float* restrict plane, global float* restrict planes, int width, int height,
                          int channel)
{
    const int i = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < height)
        planes[channel * width * height + i] = plane[i];
}
