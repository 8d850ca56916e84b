#pragma once

#include "engine/data/image.h"

// Conversions for the usual 8-bit video, several times as fast as swscale's exact ones. They round once.

namespace ocellus::io {

/// The weights of red and blue in luma, and whether the codes span 0 to 255 or the studio range.
struct YuvCoding {
    float red = 0.2126F, blue = 0.0722F; ///< Of BT.709
    bool isFullRange = false;
};

/// The three planes of a frame. A chroma sample lies at the centre of the pixels that it covers.
struct YuvPlanes {
    Size size;
    Size subsampling{2, 2}; ///< 1 or 2
    std::array<std::uint8_t*, 3> data{};
    std::array<std::ptrdiff_t, 3> strides{};

    std::uint8_t* row(int plane, int y) const { return data.at(plane) + y * strides.at(plane); }
};

/// Interpolates chroma bilinearly. It uses several threads, since a video's frames are decoded one at a time.
Image rgbOf(const YuvPlanes& planes, YuvCoding coding, const Allocator& allocate = allocateOnHeap);

/// Fills 4:2:0 planes of an even size, in the default coding, from 8-bit RGB. A last odd row or column is repeated.
void convertToYuv(const Image& rgb, const YuvPlanes& planes);

} // namespace ocellus::io
