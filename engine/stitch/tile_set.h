#pragma once

#include "engine/stitch/image_store.h"

#include <opencv2/core.hpp>

#include <string>
#include <vector>

namespace ocellus::stitch {

/// A point of a tile's thumbnail, with the detail around it as a vector of length one.
struct TilePoint {
    cv::Point pixel;
    std::vector<float> descriptor;
};

/// What is kept of one tile.
struct Tile {
    std::string source;
    std::vector<ImageStore::Entry> planes; ///< Its slices or time points. Empty if it could not be read.
    ImageStore::Entry projection;          ///< Their max, by which it is placed
    ImageStore::Entry thumbnail;           ///< The projection, binned, as floats
    std::vector<TilePoint> points;
    std::optional<cv::Point2d> stagePosition; ///< In pixels, along the stage's own axes
};

/// The tiles of one mosaic, which all have one format.
struct TileSet {
    explicit TileSet(std::size_t maxBytesInMemory) : store(maxBytesInMemory) {}

    /// The side of the block of pixels that makes one pixel of a thumbnail.
    static int binningOf(Size tile);

    int binning() const { return binningOf(format.shape.size()); }
    cv::Size size() const { return {format.shape.width, format.shape.height}; }
    cv::Size thumbnailSize() const { return size() / binning(); }
    int count() const { return static_cast<int>(tiles.size()); }

    /// Calls `task` with each index below `count`, on all cores. Throws if the work has been cancelled.
    void forEach(std::size_t count, const std::function<void(int)>& task) const;

    ImageStore store;
    PixelFormat format;
    std::vector<Tile> tiles;
    std::function<bool()> isCancelled;
};

/// The mean of the channels, with 0 for missing data.
cv::Mat1f brightnessOf(const Image& image);

/// The difference of two Gaussians, which leaves out both noise and shading.
cv::Mat1f detailOf(const cv::Mat1f& brightness, double sigma = 1);

} // namespace ocellus::stitch
