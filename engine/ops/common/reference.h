#pragma once

#include "engine/data/image.h"

#include <opencv2/core/mat.hpp>

#include <vector>

// Helpers for the CPU reference implementations.

namespace ocellus::ops::reference {

using Planes = std::vector<cv::Mat1f>;

Planes planesOf(const Image& image);

cv::Mat1f brightnessOf(const Image& image);

/// A mask of the pixels that are not NaN.
cv::Mat1b presentIn(const cv::Mat1f& plane);

/// A separable filter that ignores NaN and replicates the border. Also returns the fraction of the weight that fell on
/// valid pixels.
std::pair<cv::Mat1f, cv::Mat1f> filteredWherePresent(const cv::Mat1f& plane, cv::InputArray taps);

/// Gaussian blur with a replicated border. NaN does not spread.
Planes blurred(const Planes& planes, double sigma);

/// The x and y gradient at each pixel, from the channel where it is strongest.
cv::Mat2f gradientsOf(const Planes& planes);

/// A mask of the 3×3 local maxima. Ties go to the first in row-major order.
cv::Mat1b peaksOf(const cv::Mat1f& votes);

/// A sub-pixel edge point. `gradient` is its gradient magnitude.
struct EdgePoint {
    cv::Point pixel;
    cv::Point2d position; ///< Sub-pixel
    cv::Point2d normal;   ///< Unit length
    double gradient = 0;
};

std::vector<EdgePoint> edgePointsOf(const cv::Mat2f& gradients, double minGradient);

} // namespace ocellus::ops::reference
