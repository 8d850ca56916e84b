#include "engine/analysis/full_frame.h"

#include "engine/data/opencv_view.h"

#include <opencv2/core.hpp>

#include <cmath>
#include <utility>

namespace ocellus::analysis {
namespace {

cv::Vec2d minAndMaxOf(const cv::Mat& pixels)
{
    cv::Vec2d range;
    cv::minMaxIdx(pixels.reshape(1), &range[0], &range[1]);
    return range;
}

/// Whether one display range suits the pixels both before and after filtering.
bool shareScale(const cv::Mat& filtered, const cv::Mat& unfiltered)
{
    if (filtered.depth() != CV_32F)
        return filtered.depth() == unfiltered.depth();
    if (const cv::Vec2d own = minAndMaxOf(filtered); unfiltered.depth() == CV_8U && own[0] >= 0 && own[1] < 256)
        return true;

    // Smoothing and sharpening keep the mean. Gradients, masks and gains do not.
    const cv::Vec2d range = minAndMaxOf(unfiltered);
    const double tolerance = 0.1 * (range[1] - range[0]) + 1e-3 * std::abs(range[1]);
    const double shift = cv::mean(filtered.reshape(1))[0] - cv::mean(unfiltered.reshape(1))[0];
    return std::isnan(shift) || std::abs(shift) <= tolerance;
}

} // namespace

FrameResult embedInFullFrame(FrameResult result)
{
    const Image stored = result.frame.image;
    const Shape part = result.image.shape();
    const Shape shape{stored.shape().width, stored.shape().height, part.channels};
    if (!std::exchange(result.isCropped, false) || part == shape)
        return result;

    const Image frame = stored.empty() ? stored : stored.as(deviceTypeOf(stored.type()));
    result.image = result.image.as(deviceTypeOf(result.image.type()));
    const cv::Mat pixels = asMat(result.image);
    const cv::Rect box(static_cast<int>(result.mapping.x), static_cast<int>(result.mapping.y), part.width, part.height);
    const Image whole(shape, result.image.type());
    cv::Mat background = asMat(whole);
    if (frame.empty()) {
        background.reshape(1) = cv::Scalar::all(minAndMaxOf(pixels)[0]);
    } else {
        cv::Mat mixed = asMat(frame);
        if (const int channels = frame.shape().channels; channels != part.channels)
            cv::transform(asMat(frame), mixed = cv::Mat(), cv::Mat1d(part.channels, channels, 1.0 / channels));
        if (shareScale(pixels, mixed(box))) {
            mixed.convertTo(background, background.type());
        } else {
            const cv::Vec2d range = minAndMaxOf(pixels);
            cv::normalize(mixed, background, std::max(range[0], 0.0), range[1], cv::NORM_MINMAX, background.depth());
        }
    }
    pixels.copyTo(background(box));
    result.image = whole;
    result.mapping = {};
    return result;
}

} // namespace ocellus::analysis
