#pragma once

#include "engine/io/file_type.h"
#include "engine/io/orientation.h"

namespace ocellus {

struct StillHeader {
    bool isGrey = false;     ///< Known to be. OpenCV would make three channels of grey with alpha.
    bool hasAlpha = false;   ///< A PNG's or WebP's may have, so OpenCV must decode it unchanged
    Orientation orientation; ///< For those. OpenCV applies the others' itself.
};

/// Throws if a PNG, JPEG, WebP or BMP file is cut short or claims too many pixels. OpenCV would say neither: it fills
/// the rest of a cut JPEG with grey, and takes the memory that a header asks for.
StillHeader inspectStill(std::string_view bytes, FileType type);

/// Broken EXIF does the pixels no harm, so it counts as none.
Orientation exifOrientationIn(std::string_view exif);

/// For the byte after 0xFF.
bool jpegMarkerHasLength(int marker);
bool jpegMarkerStartsFrame(int marker);

} // namespace ocellus
