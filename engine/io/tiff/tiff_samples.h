#pragma once

#include "engine/io/tiff/tiff_layout.h"

namespace ocellus::io {

/// Reads the raw samples of `channels` channels, starting at `firstChannel`, from one plane of the current directory.
Image readTiffSamples(const TiffFile& file, const TiffLayout& layout, int plane, int firstChannel, int channels,
                      const Allocator& allocate);

} // namespace ocellus::io
