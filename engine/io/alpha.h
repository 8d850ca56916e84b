#pragma once

#include <opencv2/core/mat.hpp>

namespace ocellus {

/// The grey or RGB image to measure, given its alpha plane of the same depth (8 or 16 bits).
///
/// A drawing on a transparent background, or one that lies only in alpha, is composited onto a plain background that
/// contrasts with its outline. Any other image keeps its values, and shares them with `colour`.
cv::Mat removeAlpha(const cv::Mat& colour, const cv::Mat& alpha);

/// The same for four channels in RGBA order. Of a grey image, only the first channel is returned.
cv::Mat removeAlpha(const cv::Mat& rgba, bool isGrey);

/// Whether all pixels, or all under the mask, have one colour, give or take a lossy codec's errors.
bool hasOneColour(const cv::Mat& colour, const cv::Mat& mask = {});

} // namespace ocellus
