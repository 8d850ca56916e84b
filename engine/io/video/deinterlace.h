#pragma once

#include <opencv2/core/mat.hpp>

namespace ocellus::io {

/// The even or the odd rows of an interlaced frame.
enum class VideoField { Top, Bottom };

/// Deinterlaces `image` in place, keeping the field `first`.
///
/// The other field is interpolated only near combing, and only as far as the scene differs from `neighbour`, the
/// previous or next frame. So progressive content and static detail are unchanged. `neighbour` may be empty.
void deinterlace(cv::Mat image, const cv::Mat& neighbour, VideoField first);

/// Interpolates a single field to a full frame of twice the height.
cv::Mat frameOfField(const cv::Mat& image, VideoField field);

} // namespace ocellus::io
