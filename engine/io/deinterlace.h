#pragma once

#include <opencv2/core/mat.hpp>

namespace ocellus {

/// The even or the odd rows of an interlaced frame.
enum class VideoField { Top, Bottom };

/// Makes `image` show only the moment of its field `first`, in place.
///
/// The other field is interpolated only near combing, and there only as far as the scene differs from `neighbour`, the
/// frame before or after. So progressive content and still detail keep their pixels. `neighbour` may be empty.
void deinterlace(cv::Mat image, const cv::Mat& neighbour, VideoField first);

/// A frame of twice the height, from an image that holds one field alone.
cv::Mat frameOfField(const cv::Mat& image, VideoField field);

} // namespace ocellus
