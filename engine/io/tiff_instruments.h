#pragma once

#include "engine/io/hyperstack.h"
#include "engine/io/tiff_file.h"

// What instruments' programs keep in tags of their own, in the current directory.

namespace ocellus {

/// From FEI's and Zeiss's electron microscopes, Zeiss LSM, MetaMorph and Aperio.
std::optional<PixelSize> instrumentPixelSize(const TiffFile& file);

/// Whether Zeiss LSM or MetaMorph wrote it, whose palettes only tint a channel.
bool hasInstrumentPalette(const TiffFile& file);

/// How many planes MetaMorph, IPLab or NIH Image put behind it; 1 for any other file.
std::uint64_t instrumentPlaneCount(const TiffFile& file);

/// None unless it is an LSM file whose slices and time points make up the pages.
std::optional<Hyperstack> lsmHyperstack(const TiffFile& file, int pages);

} // namespace ocellus
