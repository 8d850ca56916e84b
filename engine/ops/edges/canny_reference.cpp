#include "engine/ops/edges/canny.h"

#include "engine/data/opencv_view.h"
#include "engine/ops/common/statistics_reference.h"
#include "kernels/edges/canny_constants.h"

#include <algorithm>

namespace ocellus::ops::reference {
namespace {

/// Non-maximum suppression: the Sobel magnitude where it peaks across the edge, and zero elsewhere.
cv::Mat1d thinned(const cv::Mat2f& gradients)
{
    const cv::Rect bounds({}, gradients.size());
    const auto magnitude = [&](cv::Point pixel) {
        const double size = bounds.contains(pixel) ? 8 * cv::norm(gradients(pixel), cv::NORM_L1) : 0;
        return std::isinf(size) ? NAN : size;
    };
    cv::Mat1d peaks(gradients.size(), 0.0);
    for (int i = 0; i < bounds.area(); ++i) {
        const cv::Point pixel(i % bounds.width, i / bounds.width);
        const double x = gradients(pixel)[0];
        const double y = gradients(pixel)[1];
        cv::Point across(x * y < 0 ? -1 : 1, 1);
        if (std::abs(y) < tangentOfSector * std::abs(x))
            across = {1, 0};
        else if (std::abs(y) > (2.0 + tangentOfSector) * std::abs(x))
            across = {0, 1};
        const double own = magnitude(pixel);
        const double after = magnitude(pixel + across);
        if (own > magnitude(pixel - across) && (across.x * across.y == 0 ? own >= after : own > after))
            peaks(pixel) = own;
    }
    return peaks;
}

double automaticHigh(const cv::Mat2f& gradients, const Image& input)
{
    const auto [noise, contrast, pixelNoise] = gradientStatsOf(gradients, input, PixelNoise::Measured);
    return sobelL1PerGradient *
           std::max(highToPixelNoise * pixelNoise,
                    std::clamp(highToNoise * noise, minHighToContrast * contrast, maxHighToContrast * contrast));
}

} // namespace

Image canny(const Image& input, std::optional<double> low, std::optional<double> high)
{
    const cv::Mat2f gradients = gradientsOf(planesOf(input));
    const double upper = high ? *high : std::max(automaticHigh(gradients, input), low.value_or(0));
    const double lower = low.value_or(lowToHigh * upper);
    const cv::Mat1d peaks = thinned(gradients);

    const cv::Rect bounds({}, gradients.size());
    std::vector<cv::Point> reached;
    for (int i = 0; i < bounds.area(); ++i) {
        if (peaks(i) > upper)
            reached.emplace_back(i % bounds.width, i / bounds.width);
    }
    cv::Mat1b edges(gradients.size(), 0);
    while (!reached.empty()) {
        const cv::Point pixel = reached.back();
        reached.pop_back();
        if (!bounds.contains(pixel) || edges(pixel) != 0 || peaks(pixel) <= lower)
            continue;
        edges(pixel) = EdgeValue;
        for (int i = 0; i < 9; ++i)
            reached.push_back(pixel + cv::Point(i % 3 - 1, i / 3 - 1));
    }
    return fromMat(edges);
}

} // namespace ocellus::ops::reference
