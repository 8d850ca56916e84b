#pragma once

#include "engine/io/tiff/imagej_description.h"
#include "engine/io/tiff/tiff_file.h"

namespace ocellus::io {

// All of these describe the current directory's pixels as stored, before its orientation is applied.

/// From the resolution tags, in the units that the ImageJ description states.
std::optional<PixelSize> imageJPixelSize(const TiffFile& file, const ImageJDescription& description);

/// From the resolution tags, unless they look like a screen or printer resolution.
std::optional<PixelSize> resolutionPixelSize(const TiffFile& file);

/// None unless `x` and `y` are positive and finite. Drops a `z` that is not.
std::optional<PixelSize> validPixelSize(std::optional<double> x, std::optional<double> y, std::optional<double> z = {});

} // namespace ocellus::io
