#pragma once

#include "engine/io/byte_reader.h"

#include <array>
#include <vector>

// The container of a CZI file, after Zeiss's "ZISRAW (CZI) File Format" specification.

namespace ocellus::io {

/// The dimensions that select a series: scene, acquisition block, view, illumination, rotation and phase.
constexpr std::string_view cziSeriesDimensions = "SBVIRH";

/// Where a subblock lies along X or Y.
struct CziExtent {
    std::int64_t start = 0;
    std::int64_t size = 0;   ///< In pixels of the full resolution
    std::int64_t stored = 0; ///< Less than `size` in a pyramid

    double zoom() const { return static_cast<double>(stored) / static_cast<double>(size); }
};

/// One plane of a subblock: a tile, or a whole image.
struct CziTile {
    std::uint64_t position = 0; ///< Of the subblock's segment
    int plane = 0;              ///< Within the subblock. Line scans store many time points in one.
    int pixelType = 0;
    int compression = 0;
    CziExtent x, y;
    std::int64_t channel = 0, slice = 0, time = 0, mosaicIndex = 0;
    std::array<std::int64_t, cziSeriesDimensions.size()> series{};
};

/// What a CZI file holds besides pixels.
struct CziContents {
    std::vector<CziTile> tiles;
    std::string xml;
    std::vector<double> timeStamps; ///< In seconds
};

CziContents readCziContents(const platform::InputFile& file);

/// A subblock's pixel data, still compressed.
ByteRange cziDataOf(const platform::InputFile& file, const CziTile& tile);

/// "it is a CZI file with FEATURE...", and what to do.
Error unsupportedCzi(std::string_view feature);

} // namespace ocellus::io
