#pragma once

#include <opencv2/core/mat.hpp>

namespace ocellus::io {

/// Removes an alpha plane of the same depth (8 or 16 bits), giving the grey or RGB image to measure.
///
/// A drawing on a transparent background, or one that exists only in alpha, is composited onto a plain background that
/// contrasts with its outline. Any other image is returned unchanged, sharing its data with `colour`.
cv::Mat removeAlpha(const cv::Mat& colour, const cv::Mat& alpha);

/// The same for four channels in RGBA order. Of a grey image, only the first channel is returned.
cv::Mat removeAlpha(const cv::Mat& rgba, bool isGrey);

/// Whether all pixels, or all under the mask, have the same colour to within a lossy codec's error.
bool hasOneColour(const cv::Mat& colour, const cv::Mat& mask = {});

} // namespace ocellus::io
