#include "engine/stitch/stitched_tiles.h"

#include "engine/data/opencv_view.h"
#include "engine/stitch/fixed_pattern.h"
#include "engine/stitch/placement.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::stitch {
namespace {

void forEachBlock(const TileSet& set, cv::Size size, cv::Size block, const std::function<void(const cv::Rect&)>& task)
{
    const int across = ceilDiv(size.width, block.width);
    set.forEach(Shape{across, ceilDiv(size.height, block.height)}.pixels(), [&](int index) {
        task(cv::Rect({index % across * block.width, index / across * block.height}, block) & cv::Rect({}, size));
    });
}

} // namespace

StitchedTiles::StitchedTiles(std::shared_ptr<TileSet> set, bool correctsShading) : set_(std::move(set))
{
    const cv::Mat1b isFixed = findFixedPattern(*set_);
    layout_ = placeTiles(*set_, isFixed);
    for (Tile& tile : set_->tiles)
        tile.points = {};
    shadings_ = correctsShading
                    ? estimateShading(*set_, layout_, isFixed)
                    : std::vector(set_->format.shape.channels, Shading{.gains = std::vector(set_->count(), 1.0)});
    ofTile_ = factorsFor(set_->size(), isFixed);
    ofThumbnail_ = factorsFor(set_->thumbnailSize(), isFixed);
}

StitchedTiles::Factors StitchedTiles::factorsFor(cv::Size size, const cv::Mat1b& isFixed) const
{
    const auto rampOf = [](int length) {
        cv::Mat1f ramp(1, length);
        for (int i = 0; i < length; ++i)
            ramp(i) = static_cast<float>(std::min(i + 1, length - i));
        return ramp;
    };
    Factors factors{rampOf(size.height).t() * rampOf(size.width)};
    // A caption shows only where no other tile has the scene.
    constexpr double fixedWeight = 1e-9;
    cv::Mat1b mask;
    cv::resize(isFixed, mask, size, 0, 0, cv::INTER_NEAREST);
    cv::Mat1f(factors.weights * fixedWeight).copyTo(factors.weights, mask);
    for (const Shading& shading : shadings_)
        factors.corrections.push_back(shading.correction(size));
    return factors;
}

void StitchedTiles::add(int tile, const cv::Mat& pixels, const cv::Rect& inTile, const Factors& factors, cv::Mat sums,
                        cv::Mat1f weights) const
{
    const std::ptrdiff_t channels = pixels.channels();
    cv::Mat row;
    std::vector<float> own(inTile.width);
    for (int y = 0; y < inTile.height; ++y) {
        pixels.row(y).convertTo(row, CV_32F);
        const auto* values = row.ptr<float>();
        const float* feather = &factors.weights(inTile.y + y, inTile.x);
        float* total = weights[y];
        for (std::ptrdiff_t x = 0; x < inTile.width; ++x) {
            own[x] = std::isnan(values[x * channels]) ? 0 : feather[x];
            total[x] += own[x];
        }
        for (std::ptrdiff_t channel = 0; channel < channels; ++channel) {
            const auto dark = static_cast<float>(shadings_[channel].dark);
            const auto gain = static_cast<float>(1 / shadings_[channel].gains[tile]);
            const float* correction = &factors.corrections[channel](inTile.y + y, inTile.x);
            float* sum = sums.ptr<float>(y) + channel;
            for (std::ptrdiff_t x = 0; x < inTile.width; ++x)
                sum[x * channels] +=
                    own[x] > 0 ? own[x] * (dark + gain * correction[x] * (values[x * channels + channel] - dark)) : 0;
        }
    }
}

cv::Mat StitchedTiles::blend(std::optional<int> plane, const cv::Rect& part, float gap) const
{
    const Factors& factors = plane ? ofTile_ : ofThumbnail_;
    const int channels = set_->format.shape.channels;
    cv::Mat sums = cv::Mat::zeros(part.size(), CV_32FC(channels));
    const cv::Mat1f weights = cv::Mat1f::zeros(part.size());
    for (int index = 0; index < set_->count(); ++index) {
        const auto& placed = layout_.tiles[index].corner;
        const cv::Point corner =
            placed ? cv::Point2d((*placed)[0], (*placed)[1]) / (plane ? 1 : set_->binning()) : cv::Point2d();
        const cv::Rect covered = cv::Rect(corner, factors.weights.size()) & part;
        if (!placed || covered.empty())
            continue;
        const Tile& tile = set_->tiles[index];
        const Image pixels = set_->store.read(plane ? tile.planes[*plane] : tile.thumbnail, boxOf(covered - corner));
        add(index, asMat(pixels), covered - corner, factors, sums(covered - part.tl()), weights(covered - part.tl()));
    }
    auto* sum = sums.ptr<float>();
    for (const float weight : std::span(weights[0], weights.total())) {
        for (int channel = 0; channel < channels; ++channel, ++sum)
            *sum = weight > 0 ? *sum / weight : gap;
    }
    return sums;
}

Image StitchedTiles::render(int plane, const Box& part, SampleType type, bool marksGaps) const
{
    Image image({part.width(), part.height(), set_->format.shape.channels}, type);
    cv::Mat pixels = asMat(image);
    blend(plane, {part.left, part.top, part.width(), part.height()}, marksGaps ? NAN : 0)
        .convertTo(pixels, pixels.type());
    return image;
}

Image StitchedTiles::renderAll(int plane, bool marksGaps) const
{
    constexpr int blockWidth = 4096;
    constexpr int blockHeight = 128;
    Image whole({layout_.size.width, layout_.size.height, set_->format.shape.channels},
                marksGaps ? SampleType::Float32 : set_->format.type);
    forEachBlock(*set_, asMat(whole).size(), {blockWidth, blockHeight}, [&](const cv::Rect& part) {
        const Image block = render(plane, boxOf(part), whole.type(), marksGaps);
        asMat(block).copyTo(asMat(whole)(part));
    });
    return whole;
}

Image StitchedTiles::overview(int reduction) const
{
    constexpr int blockSide = 128;
    const int factor = reduction / set_->binning();
    Image whole(
        {ceilDiv(layout_.size.width, reduction), ceilDiv(layout_.size.height, reduction), set_->format.shape.channels},
        set_->format.type);
    forEachBlock(*set_, asMat(whole).size(), {blockSide, blockSide}, [&](const cv::Rect& part) {
        cv::Mat small;
        cv::resize(blend(std::nullopt, {part.tl() * factor, part.size() * factor}, 0), small, part.size(), 0, 0,
                   cv::INTER_AREA);
        small.convertTo(asMat(whole)(part), asMat(whole).type());
    });
    return whole;
}

} // namespace ocellus::stitch
