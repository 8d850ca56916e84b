#pragma once

#include "engine/core/image.h"

namespace ocellus {

/// How stored pixels must be moved to stand upright: transposed first, then mirrored.
struct Orientation {
    bool transposed = false;
    bool mirroredX = false;
    bool mirroredY = false;

    /// From the codes 1 to 8 of TIFF and EXIF. Any other changes nothing.
    static Orientation fromTiff(int code);

    bool operator==(const Orientation&) const = default;
};

/// Shares the pixels if nothing has to move.
Image upright(const Image& image, Orientation orientation, const Allocator& allocate);

} // namespace ocellus
