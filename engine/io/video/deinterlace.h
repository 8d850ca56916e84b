#pragma once

#include <opencv2/core/mat.hpp>

namespace ocellus::io {

/// The even or the odd rows of an interlaced frame.
enum class VideoField { Top, Bottom };

/// Overwrites the pixels of `image`, keeping `first`, the field that was exposed first.
///
/// The other field is interpolated only near combing. A pixel changes by no more than it differs from `neighbour`, the
/// previous or next frame as decoded. So progressive content and static detail are unchanged. If `neighbour` is empty,
/// combing alone decides.
void deinterlace(cv::Mat image, const cv::Mat& neighbour, VideoField first);

/// Interpolates a single field to a full frame of twice the height.
cv::Mat frameOfField(const cv::Mat& image, VideoField field);

} // namespace ocellus::io
