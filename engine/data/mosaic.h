#pragma once

#include "engine/data/image.h"

#include <optional>
#include <string>
#include <vector>

namespace ocellus::inline data {

/// Where the tiles of a stitched image lie, and how well their overlaps agree.
struct MosaicLayout {
    struct Tile {
        std::string source;
        std::optional<std::array<double, 2>> corner; ///< The top left, from 0. None if it could not be placed.
    };

    struct Link {
        int first = 0, second = 0;
        double correlation = 0; ///< Of the overlap's detail; 1 is a perfect match
        bool isUsed = true;     ///< If false, it disagreed with the other links
    };

    Size tileSize, size;
    std::vector<Tile> tiles; ///< In the order of the input
    std::vector<Link> links;

    /// Names the tiles that could not be placed. Empty if all were.
    std::string warning() const;
};

/// What a frame that was stitched has besides its image.
struct Mosaic {
    MosaicLayout layout;

    /// If set, the frame's image is only an overview, and this gives any part of the mosaic. Thread-safe.
    std::function<Image(const Box&)> render;
    int reduction = 1; ///< The pixels of the mosaic along one side of a pixel of the frame
};

} // namespace ocellus::inline data
