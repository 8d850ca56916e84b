#pragma once

#include "engine/core/findings.h"
#include "engine/core/image.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus::test {

/// Evenly spread over an integer type's range, or over -1 to 1.
Image randomPicture(Shape shape, SampleType type, unsigned seed = 1);
std::vector<Image> randomStack(Shape shape, SampleType type, int depth);

/// `valueAt(x, y, channel)` at each sample.
Image pictureOf(Shape shape, SampleType type, const std::function<double(int, int, int)>& valueAt);

/// `gain` × value + `offset`.
Image rescaled(const Image& picture, double gain, double offset, SampleType type);

/// The largest difference as a share of the largest expected value. Infinite if the shapes differ or only one is NaN.
double relativeError(const Image& actual, const Image& expected);

/// In pixels.
double distance(const Circle& a, const Circle& b);
double distance(const Segment& a, const Segment& b);
double distance(const Keypoint& a, const Keypoint& b);

/// How far the worst of `expected` lies from its nearest in `actual`. Infinite if their counts differ.
template <typename Actual, typename Expected, typename Distance>
double worstMiss(const std::vector<Actual>& actual, const std::vector<Expected>& expected, Distance distanceOf)
{
    double worst = actual.size() == expected.size() ? 0 : std::numeric_limits<double>::infinity();
    for (const Expected& wanted : expected) {
        double nearest = std::numeric_limits<double>::infinity();
        for (const Actual& found : actual)
            nearest = std::min<double>(nearest, distanceOf(found, wanted));
        worst = std::max(worst, nearest);
    }
    return worst;
}

template <typename Finding>
double worstMiss(const std::vector<Finding>& actual, const std::vector<Finding>& expected)
{
    return worstMiss(actual, expected, [](const Finding& a, const Finding& b) { return distance(a, b); });
}

} // namespace ocellus::test
