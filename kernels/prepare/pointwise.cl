// Steps in which a pixel depends only on itself. A work-item computes one sample.

#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"

// The planes are treated as one image of `rows` rows.
KERNEL_2D void subtractFrom(global const SAMPLE* restrict input, global SAMPLE* restrict output, int width, int rows,
                            float white)
{
    const int i = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < rows)
        output[i] = white - input[i];
}

KERNEL_2D void takeBrightness(global const SAMPLE* restrict input, global float* restrict output, int width, int height,
                              int channels)
{
    const int i = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) < width && get_global_id(1) < height)
        output[i] = brightness(input, width * height, channels, i);
}
