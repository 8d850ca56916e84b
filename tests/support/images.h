#pragma once

#include "engine/data/image.h"
#include "engine/data/shapes.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus::test {

/// Uniformly distributed over an integer type's range, or from -1 to 1 for floats.
Image randomImage(Shape shape, SampleType type, unsigned seed = 1);
std::vector<Image> randomStack(Shape shape, SampleType type, int depth);

/// An image with `valueAt(x, y, channel)` at each sample.
Image generateImage(Shape shape, SampleType type, const std::function<double(int, int, int)>& valueAt);

/// `gain` × value + `offset`.
Image rescaled(const Image& image, double gain, double offset, SampleType type);

/// The largest difference divided by the largest expected value. Infinite if the shapes differ or only one side is NaN.
double relativeError(const Image& actual, const Image& expected);

/// In pixels.
double distance(const Circle& a, const Circle& b);
double distance(const Ellipse& a, const Ellipse& b); ///< The largest error of the centre, a semi-axis or the outline
double distance(const Segment& a, const Segment& b);
double distance(const Keypoint& a, const Keypoint& b);

/// The largest distance from an item of `expected` to its nearest in `actual`. Infinite if their counts differ.
template <typename Actual, typename Expected, typename Distance>
double maxMatchError(const std::vector<Actual>& actual, const std::vector<Expected>& expected, Distance distanceOf)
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

template <typename Detection>
double maxMatchError(const std::vector<Detection>& actual, const std::vector<Detection>& expected)
{
    return maxMatchError(actual, expected, [](const Detection& a, const Detection& b) { return distance(a, b); });
}

} // namespace ocellus::test
