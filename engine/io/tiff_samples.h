#pragma once

#include "engine/io/tiff_layout.h"

namespace ocellus {

/// `channels` of the stored channels of one of the current directory's planes, from `firstChannel` on, as they are.
Image readTiffSamples(const TiffFile& file, const TiffLayout& layout, int plane, int firstChannel, int channels,
                      const Allocator& allocate);

} // namespace ocellus
