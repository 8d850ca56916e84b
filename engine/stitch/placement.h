#pragma once

#include "engine/data/mosaic.h"
#include "engine/stitch/pair_correlation.h"

namespace ocellus::stitch {

/// Places the tiles. Those that are joined to the largest group by neither a link nor a stage position get no corner.
MosaicLayout placeTiles(TileSet& set, const cv::Mat1b& isFixed);

} // namespace ocellus::stitch
