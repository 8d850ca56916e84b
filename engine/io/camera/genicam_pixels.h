#pragma once

#include "engine/io/camera/camera.h"

namespace ocellus::io {

/// A pixel format of GenICam's Pixel Format Naming Convention, or one of GigE Vision's older "Packed" ones.
struct GenicamFormat {
    enum class Packing {
        None,      ///< Each sample fills one byte, or the low bits of a little-endian word
        BitStream, ///< As in Mono12p: no gaps, lowest bit first
        Pairs,     ///< As in Mono12Packed: two samples in three bytes, whose middle one has the low bits of both
    };

    SensorColours colours = SensorColours::Grey;
    int bits = 8;
    Packing packing = Packing::None;

    /// None unless it is grey, Bayer, RGB or BGR, with 8 to 16 bits.
    static std::optional<GenicamFormat> named(std::string_view name);

    /// Of the image that a pipeline gets.
    PixelFormat imageFormat(Size size) const;

    /// Gives each sample a byte or a word of its own, unscaled. `rowPadding` bytes follow each row.
    RawFrame unpack(std::span<const std::uint8_t> bytes, Size size, int rowPadding, const Allocator& allocate) const;
};

} // namespace ocellus::io
