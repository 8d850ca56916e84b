#pragma once

#include "engine/io/imagej_description.h"
#include "engine/io/tiff_file.h"

namespace ocellus {

// All are for the current directory's pixels as they are stored, before its orientation is applied.

/// From the resolution tags, in the units of a description that states some.
std::optional<PixelSize> imageJPixelSize(const TiffFile& file, const ImageJDescription& description);

/// From the resolution tags, unless they hold a setting for a screen or a printer.
std::optional<PixelSize> resolutionPixelSize(const TiffFile& file);

/// None unless `x` and `y` are positive and finite. Drops a `z` that is not.
std::optional<PixelSize> validPixelSize(std::optional<double> x, std::optional<double> y, std::optional<double> z = {});

} // namespace ocellus
