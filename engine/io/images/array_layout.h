#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// One axis of a strided array.
struct ArrayAxis {
    std::uint64_t length = 1;
    std::int64_t stride = 0; ///< In samples
};

/// How an array of several axes, in a .npy file or in memory, divides into pages.
struct ArrayLayout {
    /// See openNpy() for the meaning of the axes. Throws if the array is no image or stack, or is too large.
    ArrayLayout(std::span<const ArrayAxis> axes, const PlaneSelection& choice);

    /// From the array's first sample to the page's.
    std::int64_t offsetOf(int page) const;

    /// Whether a page's samples lie as an Image has them.
    bool hasContiguousPages() const;

    OpenedFile asFile(std::shared_ptr<FrameSource> pages) const;

    ArrayAxis rows, columns, channels;
    std::array<ArrayAxis, 3> planes; ///< The channel axis if it is not `channels`, the slice axis and the time axis
    Shape shape;
    int pageCount = 0;
    bool isColour = false;
    bool hasNamedAxes;
};

} // namespace ocellus::io
