#include "engine/stitch/tile_set.h"

#include "engine/base/error.h"
#include "engine/base/ordered_queue.h"
#include "engine/data/opencv_view.h"
#include "engine/platform/host_limits.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::stitch {

int TileSet::binningOf(Size tile)
{
    constexpr int maxThumbnailSide = 640;
    return ceilDiv(std::max(tile.width, tile.height), maxThumbnailSide);
}

void TileSet::forEach(std::size_t count, const std::function<void(int)>& task) const
{
    OrderedQueue queue(platform::coreCount(), 1);
    for (int index = 0; index < static_cast<int>(count); ++index) {
        if (isCancelled && isCancelled())
            throw Error(ErrorKind::Usage, "it was cancelled");
        queue.push(0, [&task, index] {
            task(index);
            return [] {};
        });
    }
    queue.finish();
}

cv::Mat1f brightnessOf(const Image& image)
{
    const Image floats = image.as(SampleType::Float32);
    const auto [width, height, channels] = image.shape();
    cv::Mat mean;
    cv::reduce(asMat(floats).reshape(1, width * height), mean, 1, cv::REDUCE_AVG);
    mean.setTo(0, ~(cv::abs(mean) <= FLT_MAX));
    return mean.reshape(1, height);
}

cv::Mat1f detailOf(const cv::Mat1f& brightness, double sigma)
{
    constexpr double coarseToFine = 3;
    cv::Mat1f fine;
    cv::Mat1f coarse;
    cv::GaussianBlur(brightness, fine, {}, sigma, sigma, cv::BORDER_REFLECT);
    cv::GaussianBlur(brightness, coarse, {}, coarseToFine * sigma, 0, cv::BORDER_REFLECT);
    return fine - coarse;
}

} // namespace ocellus::stitch
