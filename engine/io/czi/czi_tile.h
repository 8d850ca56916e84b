#pragma once

#include "engine/data/image.h"
#include "engine/io/czi/czi_segments.h"

namespace ocellus::io {

class DecoderPool;

/// What readCziTile() will return: grey or RGB. Throws if the tile's pixel type or compression cannot be read.
PixelFormat cziFormatOf(const CziTile& tile);

Image readCziTile(const platform::InputFile& file, const CziTile& tile, DecoderPool& decoders);

} // namespace ocellus::io
