// Moves colour pictures between the host's layout (RGBRGB...) and the device's (one plane after another).
// A work-item moves one pixel, in the picture's own sample type.

#include "kernels/common/group.cl"

KERNEL_2D void splitChannels(global const SAMPLE* restrict interleaved, global SAMPLE* restrict planes, int width,
                             int height)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int pixel = y * width + x;
    for (int channel = 0; channel < 3; ++channel)
        planes[channel * width * height + pixel] = interleaved[3 * pixel + channel];
}

KERNEL_2D void joinChannels(global const SAMPLE* restrict planes, global SAMPLE* restrict interleaved, int width,
                            int height)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int pixel = y * width + x;
    for (int channel = 0; channel < 3; ++channel)
        interleaved[3 * pixel + channel] = planes[channel * width * height + pixel];
}
