// Converts images between the host's interleaved layout (RGBRGB...) and the device's planar one. A work-item copies a
// strip of pixels, and keeps their sample type.

#include "kernels/common/strips.cl"

KERNEL_2D void splitChannels(global const SAMPLE* restrict interleaved, global SAMPLE* restrict planes, int2 size,
                             int channels)
{
    for (int channel = 0; channel < channels && isInStrip(size, 0); ++channel)
        copyStrip(interleaved + channel, size.x, channels, planes + channel * size.x * size.y, 1, size);
}

KERNEL_2D void joinChannels(global const SAMPLE* restrict planes, global SAMPLE* restrict interleaved, int2 size,
                            int channels)
{
    for (int channel = 0; channel < channels && isInStrip(size, 0); ++channel)
        copyStrip(planes + channel * size.x * size.y, size.x, 1, interleaved + channel, channels, size);
}

KERNEL_2D void copyPlane(global const SAMPLE* restrict from, int fromChannel, global SAMPLE* restrict to, int toChannel,
                         int2 size)
{
    if (isInStrip(size, 0))
        copyStrip(from + fromChannel * size.x * size.y, size.x, 1, to + toChannel * size.x * size.y, 1, size);
}
