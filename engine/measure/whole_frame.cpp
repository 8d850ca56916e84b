#include "engine/measure/whole_frame.h"

#include "engine/core/opencv_view.h"

#include <opencv2/core.hpp>

#include <utility>

namespace ocellus {

FrameResult inWholeFrame(FrameResult result)
{
    const Image& frame = result.frame.image;
    const Shape part = result.picture.shape();
    const Shape shape{frame.shape().width, frame.shape().height, part.channels};
    if (!std::exchange(result.isPart, false) || part == shape)
        return result;

    const cv::Mat pixels = viewOf(result.picture);
    double least = 0;
    double most = 0;
    cv::minMaxIdx(pixels.reshape(1), &least, &most);
    const Image whole(shape, result.picture.type());
    cv::Mat ground = viewOf(whole);
    if (frame.empty()) {
        ground = cv::Scalar::all(least);
    } else {
        cv::Mat mixed = viewOf(frame);
        if (const int channels = frame.shape().channels; channels != part.channels)
            cv::transform(viewOf(frame), mixed = cv::Mat(), cv::Mat1d(part.channels, channels, 1.0 / channels));
        mixed.convertTo(ground, ground.type());
        cv::Mat samples = ground.reshape(1);
        if (whole.type() == SampleType::Float32)
            cv::min(cv::max(samples, least), most, samples);
    }
    pixels.copyTo(
        ground({static_cast<int>(result.mapping.x), static_cast<int>(result.mapping.y), part.width, part.height}));
    result.picture = whole;
    result.mapping = {};
    return result;
}

} // namespace ocellus
