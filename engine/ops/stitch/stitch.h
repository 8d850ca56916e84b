#pragma once

#include "engine/ops/operation.h"
#include "engine/stitch/tile_set.h"

namespace ocellus::ops {

inline constexpr BoolParameter correctsShading{
    .name = "shading",
    .label = "Correct shading",
    .defaultValue = true,
    .help = "Evens out dark corners and changes of exposure, as the overlaps show them"};
inline constexpr BoolParameter writesPyramid{
    .name = "pyramid",
    .label = "Always write a pyramid",
    .defaultValue = false,
    .help =
        "Streams the mosaic to a tiled, pyramidal OME-TIFF, as is always done with one that is too large for memory"};

/// The step that gives a tile's thumbnail and points.
Step tileFeaturesStep();

/// Stores what that step gave.
void addFeatures(stitch::TileSet& set, int tile, const Image& thumbnail, const Detections& found);

/// Throws unless tiles of that format can be stitched.
void checkTileFormat(PixelFormat format);

} // namespace ocellus::ops
