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
    cv::Mat pixels = orientation.transposed ? cv::Mat(asMat(image).t()) : asMat(image).clone();
    if (orientation.mirroredX)
        cv::flip(pixels, pixels, 1);
    if (orientation.mirroredY)
        cv::flip(pixels, pixels, 0);
    return fromMat(pixels, allocate);
}

} // namespace ocellus::io
