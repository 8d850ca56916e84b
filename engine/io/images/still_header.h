#pragma once

#include "engine/io/file_type.h"
#include "engine/io/orientation.h"

namespace ocellus::io {

/// What must be known about a single-image file before OpenCV decodes it.
struct StillHeader {
    bool isGrey = false;     ///< Known to be grey. OpenCV would expand grey with alpha to three channels.
    bool hasAlpha = false;   ///< A PNG or WebP that may have alpha, and so needs IMREAD_UNCHANGED
    Orientation orientation; ///< Set only with `hasAlpha`; otherwise OpenCV applies the orientation itself
};

/// Throws if a PNG, JPEG, WebP or BMP file is truncated or claims too many pixels. OpenCV reports neither: it fills the
/// rest of a truncated JPEG with grey, and allocates whatever a header asks for.
StillHeader inspectStill(std::string_view bytes, FileType type);

/// Invalid EXIF data is ignored, since it does not affect the pixels.
Orientation exifOrientationIn(std::string_view exif);

/// `marker` is the byte after 0xFF.
bool jpegMarkerHasLength(int marker);
bool jpegMarkerStartsFrame(int marker);

} // namespace ocellus::io
