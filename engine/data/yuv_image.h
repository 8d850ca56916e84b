#pragma once

#include "engine/data/image.h"

#include <array>

namespace ocellus::inline data {

constexpr int neutralChroma = 128, studioBlack = 16;
constexpr float studioLumaGain = 219.0F / 255, studioChromaGain = 224.0F / 255;

/// The terms of the conversion to RGB. Mirrors kernels/common/yuv.cl.
struct YuvGains {
    float black, luma;
    float toRed, toBlue, redToGreen, blueToGreen;
};

/// The weights of red and blue in luma, and whether the codes span 0 to 255 or the studio range.
struct YuvCoding {
    float red = 0.2126F, blue = 0.0722F; ///< Of BT.709
    bool isFullRange = false;

    YuvGains gains() const;
    bool operator==(const YuvCoding&) const = default;
};

/// The geometry and coding of an 8-bit video frame. A chroma sample lies at the centre of the pixels that it covers.
struct YuvFormat {
    Size size;
    Size subsampling{2, 2}; ///< 1 or 2
    YuvCoding coding;

    Size sizeOf(int plane) const;
    bool operator==(const YuvFormat&) const = default;
};

/// A video frame as a decoder gives it: a plane of luma, and two of chroma.
struct YuvImage {
    YuvFormat format;
    std::array<std::uint8_t*, 3> data{};
    std::array<std::ptrdiff_t, 3> strides{};
    std::shared_ptr<void> owner; ///< Of the planes, unless the caller keeps them alive

    std::uint8_t* row(int plane, int y) const { return data.at(plane) + y * strides.at(plane); }

    /// A copy of the three planes without padding, as one row of bytes.
    Image packed(const Allocator& allocate) const;
};

} // namespace ocellus::inline data
