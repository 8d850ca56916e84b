#pragma once

#include "engine/core/image.h"
#include "engine/ops/common/statistics.h"

#include <opencv2/core/mat.hpp>

#include <vector>

// What the CPU references of several operations share.

namespace ocellus::reference {

using Planes = std::vector<cv::Mat1f>;

Planes planesOf(const Image& image);

cv::Mat1f brightnessOf(const Image& image);

/// With the border's pixels repeated outwards.
Planes blurred(const Planes& planes, double sigma);

/// At each pixel, the slope along x and y of the channel that changes most.
cv::Mat2f slopesOf(const Planes& planes);

/// From the same sample and histogram bins as the kernels use, since thresholds that differ by 1% find other things.
SlopeLevels levelsOf(const cv::Mat2f& slopes);

/// A mask of the 3×3 maxima. Of equal neighbours, the first in reading order wins.
cv::Mat1b peaksOf(const cv::Mat1f& votes);

struct EdgePoint {
    cv::Point pixel;
    cv::Point2d place;  ///< To a fraction of a pixel
    cv::Point2d normal; ///< Of length one
    double slope = 0;
};

std::vector<EdgePoint> edgePointsOf(const cv::Mat2f& slopes, double leastSlope);

} // namespace ocellus::reference
