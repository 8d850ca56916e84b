#pragma once

#include "engine/data/frame.h"

namespace ocellus::io {

/// Converts a TIFF or EXIF orientation code from 1 to 8. Any other code gives the identity.
Orientation orientationFromTiff(int code);

/// Shares the pixels if the orientation is the identity.
Image applyOrientation(const Image& image, Orientation orientation, const Allocator& allocate);

} // namespace ocellus::io
