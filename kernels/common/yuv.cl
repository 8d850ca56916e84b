// Converts a video frame to interleaved RGB, with bilinear chroma. A work-item converts one pixel.

#include "kernels/common/group.cl"

// Gives the same bytes on every device, and as engine/io/video/yuv.cpp.
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    float black, luma;
    float toRed, toBlue, redToGreen, blueToGreen;
} YuvGains;

// The nearest chroma sample along one axis, and the next nearest.
static inline int2 chromaAround(int pixel, int subsampling, int count)
{
    const int near = pixel >> (subsampling - 1);
    return (int2)(near, clamp(near + (subsampling - 1) * (pixel % 2 ? 1 : -1), 0, count - 1));
}

static inline float chromaAt(global const uchar* plane, int2 columns, int2 rowStarts)
{
    const int near = 3 * plane[rowStarts.x + columns.x] + plane[rowStarts.y + columns.x];
    const int far = 3 * plane[rowStarts.x + columns.y] + plane[rowStarts.y + columns.y];
    return (3 * near + far) * (1.0F / 16) - 128;
}

static inline uchar levelOf(float value)
{
    return (uchar)clamp(value + 0.5F, 0.0F, 255.0F);
}

KERNEL_2D void convertYuv(global const uchar* restrict planes, int2 size, int2 chromaSize, int2 subsampling,
                          YuvGains gains, global uchar* restrict rgb)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    const int2 columns = chromaAround(x, subsampling.x, chromaSize.x);
    const int2 rowStarts = chromaAround(y, subsampling.y, chromaSize.y) * chromaSize.x;
    const float blue = chromaAt(planes + size.x * size.y, columns, rowStarts);
    const float red = chromaAt(planes + (size.x * size.y + chromaSize.x * chromaSize.y), columns, rowStarts);
    const float grey = (planes[y * size.x + x] - gains.black) * gains.luma;
    global uchar* pixel = rgb + 3 * (y * size.x + x);
    pixel[0] = levelOf(grey + gains.toRed * red);
    pixel[1] = levelOf(grey - gains.redToGreen * red - gains.blueToGreen * blue);
    pixel[2] = levelOf(grey + gains.toBlue * blue);
}
