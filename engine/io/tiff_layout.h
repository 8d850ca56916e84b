#pragma once

#include "engine/core/image.h"
#include "engine/io/raw_samples.h"
#include "engine/io/tiff_file.h"

namespace ocellus {

/// How the current directory of a TIFF stores its pixels.
struct TiffLayout {
    /// Throws if the page is too large, or of a kind that cannot be read.
    explicit TiffLayout(const TiffFile& file);

    /// Whether the stored numbers are the image's values, or indices of them. libtiff converts other colour spaces.
    bool storesValues() const;

    /// For a message, as in "16-bit CMYK".
    std::string describeColours() const;

    /// The distance between planes that lie end to end behind this directory. Throws if they are stored in a way that
    /// gives each its own length.
    std::uint64_t planeStride(const TiffFile& file) const;

    Shape shape; ///< Without alpha, and with one channel for a palette
    RawFormat format;
    int storedChannels = 1;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int compression = COMPRESSION_NONE;
    bool planar = false;
    bool hasAlpha = false; ///< In the channel after those of `shape`
};

} // namespace ocellus
