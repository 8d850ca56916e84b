#pragma once

#include "engine/io/opened_file.h"
#include "engine/io/tiff/value_calibration.h"

#include <string_view>

namespace ocellus::io {

/// The KEY=VALUE lines that ImageJ stores in a TIFF's first ImageDescription tag.
struct ImageJDescription {
    int images = 1;
    int channels = 1, slices = 1, times = 1;
    std::string xUnit, yUnit, zUnit;     ///< In UTF-8; empty if none is stated
    std::optional<double> spacing;       ///< In `zUnit`
    std::optional<double> frameInterval; ///< In seconds
    std::optional<ValueCalibration> calibration;
    bool isIndexedColour = false; ///< ImageJ's "8-bit Color", whose palette is image data rather than a display LUT

    /// None unless the text is ImageJ's.
    static std::optional<ImageJDescription> parse(std::string_view text);

    /// None if channels × slices × times differs from `pages`.
    std::optional<Hyperstack> hyperstack(int pages) const;

    /// A description for resolution tags in pixels per micrometre. It omits the image count: ImageJ would then expect
    /// contiguous pixel data, but libtiff writes a directory between the images.
    static std::string format(const SeriesInfo& series, const std::optional<PixelSize>& size);
};

} // namespace ocellus::io
