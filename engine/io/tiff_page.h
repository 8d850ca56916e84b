#pragma once

#include "engine/core/image.h"
#include "engine/io/raw_samples.h"
#include "engine/io/tiff_file.h"

namespace ocellus {

/// How the current directory of a TIFF stores its pixels.
struct TiffLayout {
    /// Throws if the page is too large, or holds something other than real numbers.
    explicit TiffLayout(const TiffFile& file);

    Shape shape; ///< Of the picture that it becomes
    RawFormat format;
    int storedChannels = 1;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int compression = COMPRESSION_NONE;
    bool planar = false;
};

/// The current directory's picture, upright, with min-is-white as brightness and a palette as RGB.
Image readTiffPage(TiffFile& file, const Allocator& allocate);

} // namespace ocellus
