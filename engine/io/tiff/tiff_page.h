#pragma once

#include "engine/data/frame.h"
#include "engine/io/tiff/tiff_file.h"
#include "engine/io/tiff/value_calibration.h"

namespace ocellus::io {

/// How to interpret a TIFF's samples, which depends on the program that wrote it.
struct TiffInterpretation {
    bool paletteIsDisplayOnly = false;   ///< Otherwise a palette becomes RGB
    bool inversionIsDisplayOnly = false; ///< Otherwise min-is-white samples are inverted
    std::optional<ValueCalibration> calibration;
};

Orientation tiffOrientationOf(const TiffFile& file);

/// Reads one plane of the current directory, with its orientation applied.
Image readTiffPage(TiffFile& file, int plane, const TiffInterpretation& interpretation, const Allocator& allocate);

/// Likewise, with the pixel size turned as the pixels are.
Frame readTiffFrame(TiffFile& file, int plane, const TiffInterpretation& interpretation,
                    std::optional<PixelSize> pixelSize, const Allocator& allocate);

} // namespace ocellus::io
