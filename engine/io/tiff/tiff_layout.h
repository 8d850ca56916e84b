#pragma once

#include "engine/data/image.h"
#include "engine/io/raw_samples.h"
#include "engine/io/tiff/tiff_file.h"

namespace ocellus::io {

/// How the current directory of a TIFF stores its pixels.
struct TiffLayout {
    /// Throws if the page is too large, or of a kind that cannot be read.
    explicit TiffLayout(const TiffFile& file);

    /// True for grey, RGB and palette pages, whose samples are read directly. Others need libtiff's conversion to RGB.
    bool storesValues() const;

    /// The number of channels that are separate measurements. Colour counts as one.
    int dataChannels() const { return shape.channels == 3 && photometric >= PHOTOMETRIC_RGB ? 1 : shape.channels; }

    /// For a message, as in "16-bit CMYK".
    std::string describeColours() const;

    /// For a stack whose images follow one another under a single directory: the bytes from one to the next. Throws if
    /// they could differ in length.
    std::uint64_t planeStride(const TiffFile& file) const;

    Shape shape; ///< Without alpha, and with one channel for a palette
    RawFormat format;
    int storedChannels = 1; ///< Including alpha
    int photometric = PHOTOMETRIC_MINISBLACK;
    int compression = COMPRESSION_NONE;
    bool planar = false;   ///< The channels are stored one after another, not interleaved
    bool hasAlpha = false; ///< Alpha follows the channels of `shape`
};

} // namespace ocellus::io
