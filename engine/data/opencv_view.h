#pragma once

#include "engine/data/image.h"

#include <opencv2/core/mat.hpp>

namespace ocellus::inline data {

/// Wraps the image's pixels without copying, so they must outlive the matrix. Channels stay in RGB order.
/// OpenCV has no UInt32, and sees it as signed.
inline cv::Mat asMat(Image image)
{
    constexpr std::array depths{CV_8U, CV_16U, CV_32F, CV_16S, CV_32S, CV_32S, CV_64F};
    const int depth = depths.at(static_cast<std::size_t>(image.type()));
    const Shape shape = image.shape();
    return {shape.height, shape.width, CV_MAKETYPE(depth, shape.channels), image.bytes().data()};
}

/// A copy of the matrix. Depths other than 8 and 16 unsigned bits become float.
inline Image fromMat(const cv::Mat& matrix, const Allocator& allocate = allocateOnHeap)
{
    SampleType type = SampleType::Float32;
    if (matrix.depth() == CV_8U)
        type = SampleType::UInt8;
    else if (matrix.depth() == CV_16U)
        type = SampleType::UInt16;
    Image image({matrix.cols, matrix.rows, matrix.channels()}, type, allocate);
    cv::Mat view = asMat(image);
    matrix.convertTo(view, view.type());
    return image;
}

} // namespace ocellus::inline data
