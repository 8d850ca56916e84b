#pragma once

#include "engine/stitch/shading.h"

namespace ocellus::stitch {

/// Tiles that have been placed, from which any part of their mosaic can be blended. Its methods are thread-safe.
class StitchedTiles {
public:
    /// Does all the work of placing them.
    StitchedTiles(std::shared_ptr<TileSet> set, bool correctsShading);

    const MosaicLayout& layout() const { return layout_; }
    const TileSet& set() const { return *set_; }

    /// Tiles move by whole pixels, so that none is blurred. What none covers is 0, or NaN if `marksGaps`.
    Image render(int plane, const Box& part, SampleType type, bool marksGaps = false) const;

    /// The whole, on all cores. With `marksGaps` it has floats, and otherwise the tiles' type.
    Image renderAll(int plane, bool marksGaps) const;

    /// From the thumbnails, that many times smaller. It must be a multiple of their binning.
    Image overview(int reduction) const;

private:
    /// What each pixel of a tile, or of a thumbnail, is multiplied by.
    struct Factors {
        cv::Mat1f weights;
        std::vector<cv::Mat1f> corrections; ///< By channel
    };

    Factors factorsFor(cv::Size size, const cv::Mat1b& isFixed) const;
    void add(int tile, const cv::Mat& pixels, const cv::Rect& inTile, const Factors& factors, cv::Mat sums,
             cv::Mat1f weights) const;

    /// Of one plane, or of the thumbnails.
    cv::Mat blend(std::optional<int> plane, const cv::Rect& part, float gap) const;

    std::shared_ptr<TileSet> set_;
    MosaicLayout layout_;
    std::vector<Shading> shadings_;
    Factors ofTile_, ofThumbnail_;
};

} // namespace ocellus::stitch
