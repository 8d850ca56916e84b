#pragma once

#include "engine/data/series.h"
#include "engine/io/tiff/tiff_file.h"

namespace ocellus::io {

// ImageJ keeps each channel's lookup table and display range in two private tags of a TIFF's first directory: one holds
// blocks of bytes, and the other their lengths. The first block lists the types of the rest.

/// Empty if the current directory has none.
std::vector<Channel> readImageJChannels(const TiffFile& file);

/// Writes the colours, if all channels have one. The ranges are left out, since filters change them.
void writeImageJChannels(TiffFile& file, const std::vector<Channel>& channels);

} // namespace ocellus::io
