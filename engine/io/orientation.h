#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// From the codes 1 to 8 of TIFF and EXIF. Any other changes nothing.
Orientation orientationFromTiff(int code);

/// Shares the pixels if nothing has to move.
Image applyOrientation(const Image& image, Orientation orientation, const Allocator& allocate);

} // namespace ocellus
