#pragma once

#include "engine/data/image.h"

#include <bit>

namespace ocellus::io {

/// The colour layout of an uncompressed frame. A Bayer pattern names the top left 2×2 pixels, row by row.
enum class SensorColours { Grey, Rgb, Bgr, BayerRggb, BayerGrbg, BayerGbrg, BayerBggr };

/// How a camera's file stores the raw samples of one frame.
struct SensorLayout {
    Size size;
    SensorColours colours = SensorColours::Grey;
    int bits = 8; ///< 8 or 16; or 10 or 12, which are packed with the highest bit first
    std::endian order = std::endian::little;
    bool isBottomUp = false;

    int channels() const { return colours == SensorColours::Rgb || colours == SensorColours::Bgr ? 3 : 1; }
    std::size_t rowSamples() const { return static_cast<std::size_t>(size.width) * channels(); }
    std::size_t frameBytes() const { return (rowSamples() * size.height * bits + 7) / 8; }
};

/// Decodes a frame to top-down grey or RGB, with counts unscaled and Bayer data demosaiced. Bytes beyond frameBytes()
/// are taken as row padding if they bring each row to a multiple of four bytes.
Image sensorImageOf(std::string_view bytes, const SensorLayout& layout, const Allocator& allocate);

} // namespace ocellus::io
