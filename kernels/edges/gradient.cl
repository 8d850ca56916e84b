// The length of the Sobel gradient, for each channel. A work-item computes one sample; the cache serves its neighbours.

#include "kernels/common/group.cl"
#include "kernels/common/sobel.cl"

KERNEL_2D void gradientMagnitude(global const SAMPLE* restrict input, global float* restrict output, int width,
                                 int height)
{
    const Image image = {input, width, height, 1};
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int channel = get_global_id(2);
    if (contains(image, x, y))
        output[(channel * height + y) * width + x] = l2Norm(sobel(image, channel, x, y));
}
