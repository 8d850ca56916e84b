#pragma once

#include "engine/data/mosaic.h"
#include "engine/stitch/tile_set.h"

namespace ocellus::stitch {

/// How one channel's light differs within and between the tiles: pixel = dark + gain × exp(polynomial) × scene.
struct Shading {
    static constexpr int termCount = 6;

    double dark = 0;
    std::array<double, termCount> polynomial{};
    std::vector<double> gains; ///< By tile, with a median of 1

    /// What undoes the polynomial, at each pixel of a tile of that size.
    cv::Mat1f correction(cv::Size size) const;
};

/// Compares the tiles where they overlap. One for each channel.
std::vector<Shading> estimateShading(const TileSet& set, const MosaicLayout& layout, const cv::Mat1b& isFixed);

} // namespace ocellus::stitch
