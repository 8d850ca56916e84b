#pragma once

#include "engine/opencl/recorder.h"

#include <opencv2/core/mat.hpp>

// A thumbnail is an image's brightness, shrunk by a whole factor. Each of its pixels is the mean of a block.

namespace ocellus::ops {

/// Records the pixels `part` of the thumbnail of `input`, which covers `area`. A block with no data gets `missing`.
void recordThumbnail(opencl::Recorder& recorder, const opencl::DeviceImage& input, const Box& area, int factor,
                     const Box& part, float missing, const opencl::DeviceImage& thumbnail);

/// Copies a downloaded image of that size.
cv::Mat1f downloadedImage(std::span<const float> pixels, Size size);

/// On the host. Defects are replaced first, and a block with no data is NaN.
cv::Mat1f thumbnailOf(const Image& image, int factor);

cv::Mat1f blurredThumbnail(const cv::Mat1f& thumbnail, double sigma = 1);

/// The same motion, from one image's thumbnail to the other's.
cv::Matx33d betweenThumbnails(const Homography& motion, int factor);

} // namespace ocellus::ops
