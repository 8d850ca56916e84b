#include "engine/io/alpha.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <vector>

namespace ocellus::io {
namespace {

double opaqueValueOf(const cv::Mat& alpha)
{
    return alpha.depth() == CV_8U ? 255 : 65535;
}

cv::Mat lumaOf(const cv::Mat& colour)
{
    if (colour.channels() == 1)
        return colour;
    cv::Mat luma;
    cv::cvtColor(colour, luma, cv::COLOR_RGB2GRAY);
    return luma;
}

/// Picks the background that hides the least of the drawing's outline. It prefers the colour stored under the
/// transparent pixels, if that is uniform.
cv::Scalar backgroundFor(const cv::Mat& colour, const cv::Mat& alpha, double maxAlpha)
{
    constexpr double minContrast = 24;
    constexpr double negligibleFraction = 0.01;
    const double white = opaqueValueOf(alpha);
    std::vector candidates{cv::Scalar::all(0), cv::Scalar::all(white), cv::Scalar::all((white + 1) / 2)};
    const cv::Mat hidden = alpha == 0;
    if (cv::countNonZero(hidden) > 0 && hasOneColour(colour, hidden))
        candidates.insert(candidates.begin(), cv::mean(colour, hidden));

    // Nearly transparent pixels are left out, since their colours are unreliable.
    cv::Mat outline;
    cv::dilate(alpha < white, outline, cv::Mat());
    outline &= alpha >= maxAlpha / 2;
    const cv::Mat luma = lumaOf(colour);
    cv::Scalar best;
    double bestFraction = 2;
    for (const cv::Scalar& candidate : candidates) {
        const double level = cv::mean(lumaOf(cv::Mat(1, 1, colour.type(), candidate)))[0];
        cv::Mat lost;
        cv::inRange(luma, level - minContrast, level + minContrast, lost);
        const double fraction = cv::mean(lost, outline)[0] / 255;
        if (fraction < bestFraction - negligibleFraction) {
            best = candidate;
            bestFraction = fraction;
        }
    }
    return best;
}

template <typename Sample>
cv::Mat composited(const cv::Mat& colour, const cv::Mat& alpha, const cv::Scalar& background)
{
    cv::Mat result(colour.size(), colour.type());
    const int channels = colour.channels();
    const double opaque = opaqueValueOf(alpha);
    for (int y = 0; y < colour.rows; ++y) {
        const auto* from = colour.ptr<Sample>(y);
        auto* to = result.ptr<Sample>(y);
        for (int x = 0; x < colour.cols; ++x) {
            const double opacity = alpha.at<Sample>(y, x) / opaque;
            for (int c = 0; c < channels; ++c)
                *to++ = cv::saturate_cast<Sample>(opacity * *from++ + (1 - opacity) * background[c]);
        }
    }
    return result;
}

} // namespace

bool hasOneColour(const cv::Mat& colour, const cv::Mat& mask)
{
    constexpr double codecError = 3;
    for (int channel = 0; channel < colour.channels(); ++channel) {
        cv::Mat plane;
        cv::extractChannel(colour, plane, channel);
        double min = 0;
        double max = 0;
        cv::minMaxLoc(plane, &min, &max, nullptr, nullptr, mask);
        if (max - min > codecError)
            return false;
    }
    return true;
}

cv::Mat removeAlpha(const cv::Mat& colour, const cv::Mat& alpha)
{
    double minAlpha = 0;
    double maxAlpha = 0;
    cv::minMaxLoc(alpha, &minAlpha, &maxAlpha);
    if (minAlpha == maxAlpha)
        return colour;
    // A transparent background must be an area. Isolated transparent pixels also occur when alpha holds data.
    cv::Mat background;
    cv::erode(alpha == 0, background, cv::Mat());
    if (cv::countNonZero(background) == 0 && !hasOneColour(colour, alpha > 0))
        return colour;
    const auto composite = colour.depth() == CV_8U ? composited<std::uint8_t> : composited<std::uint16_t>;
    return composite(colour, alpha, backgroundFor(colour, alpha, maxAlpha));
}

cv::Mat removeAlpha(const cv::Mat& rgba, bool isGrey)
{
    cv::Mat colour;
    cv::Mat alpha;
    if (isGrey)
        cv::extractChannel(rgba, colour, 0);
    else
        cv::cvtColor(rgba, colour, cv::COLOR_RGBA2RGB);
    cv::extractChannel(rgba, alpha, 3);
    return removeAlpha(colour, alpha);
}

} // namespace ocellus::io
