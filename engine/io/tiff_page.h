#pragma once

#include "engine/core/frame.h"
#include "engine/io/tiff_file.h"
#include "engine/io/value_calibration.h"

namespace ocellus {

/// What the program that wrote a TIFF means by its samples.
struct TiffSampleMeaning {
    bool paletteIsDisplayOnly = false;   ///< Otherwise a palette becomes RGB
    bool inversionIsDisplayOnly = false; ///< Otherwise min-is-white becomes brightness
    std::optional<ValueCalibration> calibration;
};

Orientation tiffOrientationOf(const TiffFile& file);

/// One of the current directory's planes, upright.
Image readTiffPage(TiffFile& file, int plane, const TiffSampleMeaning& meaning, const Allocator& allocate);

} // namespace ocellus
