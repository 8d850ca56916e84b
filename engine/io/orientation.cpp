#include "engine/io/orientation.h"

#include "engine/data/opencv_view.h"

#include <opencv2/core.hpp>

namespace ocellus::io {

Orientation orientationFromTiff(int code)
{
    if (code < 1 || code > 8)
        return {};
    const int corner = (code - 1) % 4;
    return {.transposed = code > 4, .mirroredX = corner == 1 || corner == 2, .mirroredY = corner >= 2};
}

Image applyOrientation(const Image& image, Orientation orientation, const Allocator& allocate)
{
    if (orientation == Orientation{})
        return image;
    const auto [width, height, channels] = image.shape();
    Image upright({orientation.transposed ? height : width, orientation.transposed ? width : height, channels},
                  image.type(), allocate);
    if (channels != 1 && channels != 3) {
        // OpenCV transposes only pixels of the usual sizes.
        for (int channel = 0; channel < channels; ++channel)
            upright.setChannels(channel, applyOrientation(image.channel(channel), orientation, allocateOnHeap));
        return upright;
    }
    cv::Mat pixels = asMat(upright);
    orientation.transposed ? cv::transpose(asMat(image), pixels) : asMat(image).copyTo(pixels);
    if (orientation.mirroredX)
        cv::flip(pixels, pixels, 1);
    if (orientation.mirroredY)
        cv::flip(pixels, pixels, 0);
    return upright;
}

} // namespace ocellus::io
