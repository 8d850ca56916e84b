#pragma once

#include "engine/data/frame.h"
#include "engine/io/tiff/tiff_file.h"

// Streams a mosaic to a tiled OME-TIFF, with its halved copies as sub-directories. The frames must have Mosaic::render.

namespace ocellus::io {

/// For a file of that many frames like this one.
std::string omeDescriptionOfMosaic(const Frame& frame, int frameCount);

/// One page for RGB, and otherwise one for each channel.
void writeMosaicPages(TiffFile& tiff, const Frame& frame);

} // namespace ocellus::io
