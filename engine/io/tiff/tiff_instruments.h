#pragma once

#include "engine/io/opened_file.h"
#include "engine/io/tiff/tiff_file.h"

// Vendor-specific metadata in the current TIFF directory's private tags.

namespace ocellus::io {

/// From FEI's and Zeiss's electron microscopes, Zeiss LSM, MetaMorph and Aperio.
std::optional<PixelSize> instrumentPixelSize(const TiffFile& file);

/// Whether Zeiss LSM or MetaMorph wrote the file. Their palettes are only a display tint.
bool hasInstrumentPalette(const TiffFile& file);

/// How many planes MetaMorph, IPLab or NIH Image stored under this directory; 1 for any other file.
std::uint64_t instrumentPlaneCount(const TiffFile& file);

/// None unless it is an LSM file whose slices × time points equal `pages`.
std::optional<Hyperstack> lsmHyperstack(const TiffFile& file, int pages);

} // namespace ocellus::io
