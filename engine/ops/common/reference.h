#pragma once

#include "engine/core/image.h"

#include <opencv2/core/mat.hpp>

#include <vector>

// What the CPU references of several operations share.

namespace ocellus::reference {

using Planes = std::vector<cv::Mat1f>;

Planes planesOf(const Image& image);

cv::Mat1f brightnessOf(const Image& image);

/// A mask of the pixels that are not NaN.
cv::Mat1b presentIn(const cv::Mat1f& plane);

/// A separable filter of the pixels that are present, with the border's pixels repeated outwards. Also gives the share
/// of the weight that lay on those.
std::pair<cv::Mat1f, cv::Mat1f> filteredWherePresent(const cv::Mat1f& plane, cv::InputArray taps);

/// With the border's pixels repeated outwards. NaN stays where it is, and does not spread.
Planes blurred(const Planes& planes, double sigma);

/// At each pixel, the slope along x and y of the channel that changes most.
cv::Mat2f gradientsOf(const Planes& planes);

/// A mask of the 3×3 maxima. Of equal neighbours, the first in reading order wins.
cv::Mat1b peaksOf(const cv::Mat1f& votes);

struct EdgePoint {
    cv::Point pixel;
    cv::Point2d place;  ///< To a fraction of a pixel
    cv::Point2d normal; ///< Of length one
    double gradient = 0;
};

std::vector<EdgePoint> edgePointsOf(const cv::Mat2f& gradients, double minGradient);

} // namespace ocellus::reference
