// Shrinks an image's brightness by a whole factor, by averaging. A work-item takes one pixel of the thumbnail.

#include "kernels/common/box.cl"
#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"

// A tile computes the pixels whose blocks start in its core, which are `part`. One with no valid data is `missing`.
KERNEL_2D void makeThumbnail(global const SAMPLE* restrict input, Box area, int channels, int factor, Box part,
                             float missing, global float* restrict thumbnail, int thumbnailWidth)
{
    const int2 pixel = workItemPixel(part);
    if (!inBox(part, pixel))
        return;
    float sum = 0;
    float count = 0;
    for (int down = 0; down < factor; ++down) {
        for (int across = 0; across < factor; ++across) {
            const float value = brightness(input, extentOf(area).x * extentOf(area).y, channels,
                                           indexIn(area, factor * pixel + (int2)(across, down)));
            sum += isfinite(value) ? value : 0;
            count += isfinite(value);
        }
    }
    thumbnail[pixel.y * thumbnailWidth + pixel.x] = count > 0 ? sum / count : missing;
}
