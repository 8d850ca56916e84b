#include "engine/ops/match/thumbnail.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/reference.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::ops {

void recordThumbnail(opencl::Recorder& recorder, const opencl::DeviceImage& input, const Box& area, int factor,
                     const Box& part, float missing, const opencl::DeviceImage& thumbnail)
{
    const opencl::Program program = recorder.program("match/thumbnail.cl", {opencl::sampleDefine(input.type)});
    recorder.launchReduction(program, "makeThumbnail",
                             program.plane(std::max(part.width(), 1), std::max(part.height(), 1)), input, area,
                             input.shape.channels, factor, part, missing, thumbnail, thumbnail.shape.width);
}

cv::Mat1f downloadedImage(std::span<const float> pixels, Size size)
{
    cv::Mat1f image(size.height, size.width);
    std::ranges::copy(pixels, image[0]);
    return image;
}

cv::Mat1f thumbnailOf(const Image& image, int factor)
{
    const cv::Mat1f brightness = reference::brightnessOf(reference::replaceDefects(image, Defects::PixelsAndLines));
    cv::Mat1d sums(brightness.rows / factor, brightness.cols / factor, 0.0);
    cv::Mat1f counts(sums.size(), 0.0F);
    for (int y = 0; y < sums.rows * factor; ++y) {
        for (int x = 0; x < sums.cols * factor; ++x) {
            if (std::isfinite(brightness(y, x))) {
                sums(y / factor, x / factor) += brightness(y, x);
                ++counts(y / factor, x / factor);
            }
        }
    }
    cv::Mat1f means;
    cv::divide(sums, counts, means, 1, CV_32F);
    return means;
}

cv::Mat1f blurredThumbnail(const cv::Mat1f& thumbnail, double sigma)
{
    cv::Mat1f blurred;
    cv::GaussianBlur(thumbnail, blurred, {}, sigma, sigma, cv::BORDER_REPLICATE);
    return blurred;
}

cv::Matx33d betweenThumbnails(const Homography& motion, int factor)
{
    const double offset = (factor - 1) / 2.0;
    const cv::Matx33d toImage(factor, 0, offset, 0, factor, offset, 0, 0, 1);
    return toImage.inv() * cv::Matx33d(motion.data()) * toImage;
}

} // namespace ocellus::ops
