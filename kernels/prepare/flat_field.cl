// Divides by a flat-field image, of type FLAT with interleaved channels. A work-item computes one sample.

#include "kernels/common/group.cl"

// Where the flat field got no light, the result is zero.
KERNEL_2D void divideByFlat(global const SAMPLE* restrict input, int2 size, global const FLAT* restrict flat,
                            int flatChannels, global const float* means, global float* restrict output)
{
    if (get_global_id(0) >= size.x || get_global_id(1) >= size.y)
        return;
    const int pixel = get_global_id(1) * size.x + get_global_id(0);
    const int sample = get_global_id(2) * size.x * size.y + pixel;
    const int channel = get_global_id(2) % flatChannels;
    const float light = flat[pixel * flatChannels + channel];
    output[sample] = light > 0 ? input[sample] * (means[channel] / light) : 0;
}
