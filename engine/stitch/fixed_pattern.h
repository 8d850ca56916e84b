#pragma once

#include "engine/stitch/tile_set.h"

namespace ocellus::stitch {

/// Marks the pixels of a thumbnail that show the same in every tile, such as a caption or dust.
cv::Mat1b findFixedPattern(const TileSet& set);

} // namespace ocellus::stitch
