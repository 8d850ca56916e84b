// Converts images between the host's interleaved layout (RGBRGB...) and the device's planar one. A work-item
// copies one pixel, and keeps its sample type.

#include "kernels/common/group.cl"

KERNEL_2D void splitChannels(global const SAMPLE* restrict interleaved, global SAMPLE* restrict planes, int width,
                             int height, int channels)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int pixel = y * width + x;
    for (int channel = 0; channel < channels; ++channel)
        planes[channel * width * height + pixel] = interleaved[channels * pixel + channel];
}

KERNEL_2D void joinChannels(global const SAMPLE* restrict planes, global SAMPLE* restrict interleaved, int width,
                            int height, int channels)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int pixel = y * width + x;
    for (int channel = 0; channel < channels; ++channel)
        interleaved[channels * pixel + channel] = planes[channel * width * height + pixel];
}

KERNEL_2D void copyPlane(global const SAMPLE* restrict from, int fromChannel, global SAMPLE* restrict to, int toChannel,
                         int width, int height)
{
    const int pixel = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < height)
        to[toChannel * width * height + pixel] = from[fromChannel * width * height + pixel];
}
