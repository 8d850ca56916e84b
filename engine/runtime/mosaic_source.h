#pragma once

#include "engine/data/frame.h"
#include "engine/stitch/stitched_tiles.h"

#include <stop_token>

namespace ocellus::runtime {

/// The planes of a mosaic as frames. They are numbered like those of its first tile.
class MosaicSource : public FrameSource {
public:
    struct Options {
        bool correctsShading = true;
        bool isStreamed = false;    ///< Give only an overview, and Mosaic::render. One that is too large always does.
        bool hasLaterSteps = false; ///< They get floats, with NaN where there is no tile
        std::stop_token stop;
    };

    /// Places the tiles. `frames` describe the first one's planes.
    MosaicSource(const std::shared_ptr<stitch::TileSet>& set, std::vector<Frame> frames, Options options);

    int frameCount() const override { return static_cast<int>(frames_.size()); }
    Frame read(int index, const Allocator& allocate) override;

private:
    std::shared_ptr<const stitch::StitchedTiles> tiles_;
    std::vector<Frame> frames_;
    Options options_;
    Image overview_;
    int reduction_ = 1;
};

} // namespace ocellus::runtime
