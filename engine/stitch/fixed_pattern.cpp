#include "engine/stitch/fixed_pattern.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::stitch {

cv::Mat1b findFixedPattern(const TileSet& set)
{
    constexpr int maxTiles = 32;
    cv::Mat1f sum(set.thumbnailSize(), 0.0F);
    cv::Mat1f squares = sum.clone();
    cv::Mat1f min(sum.size(), FLT_MAX);
    cv::Mat1f max(sum.size(), -FLT_MAX);
    int count = 0;
    for (int index = 0; index < set.count(); index += ceilDiv(set.count(), maxTiles)) {
        if (set.tiles[index].planes.empty())
            continue;
        const cv::Mat1f brightness = brightnessOf(set.store.read(set.tiles[index].thumbnail));
        const cv::Mat1f detail = detailOf(brightness);
        sum += detail;
        squares += detail.mul(detail);
        min = cv::min(min, brightness);
        max = cv::max(max, brightness);
        ++count;
    }
    if (count < 2)
        return cv::Mat1b::zeros(sum.size());

    // The mean correlation between the tiles, in a window that is larger if few tiles could agree by chance.
    constexpr double minCorrelation = 0.6;
    const cv::Size window = count < 4 ? cv::Size(31, 31) : cv::Size(11, 11);
    cv::Mat1f common;
    cv::blur((sum.mul(sum) - squares) / (count - 1), common, window);
    cv::blur(squares, squares, window);
    cv::Mat1b isFixed;
    cv::dilate(common > minCorrelation * squares, isFixed, cv::Mat1b::ones(3, 3));

    // A caption's plain background has no detail, but it has no noise either.
    constexpr double maxRangeToTypical = 0.005;
    const cv::Mat1f range = max - min;
    cv::Mat1b isConstant;
    cv::morphologyEx(range <= maxRangeToTypical * cv::mean(range)[0], isConstant, cv::MORPH_OPEN,
                     cv::Mat1b::ones(7, 7));
    return isFixed | isConstant;
}

} // namespace ocellus::stitch
