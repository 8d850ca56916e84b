#pragma once

#include "engine/io/hyperstack.h"
#include "engine/io/value_calibration.h"

#include <string_view>

namespace ocellus {

/// The lines of KEY=VALUE that ImageJ keeps in a TIFF's first description.
struct ImageJDescription {
    int images = 1;
    int channels = 1, slices = 1, times = 1;
    std::string xUnit, yUnit, zUnit; ///< In UTF-8; empty if none is stated
    std::optional<double> spacing;   ///< In `zUnit`
    std::optional<ValueCalibration> calibration;
    bool isIndexedColour = false; ///< The type "8-bit Color", whose palette is the image and no lookup table

    /// None unless the text is ImageJ's.
    static std::optional<ImageJDescription> parse(std::string_view text);

    /// None if the counts do not make up the pages.
    std::optional<Hyperstack> hyperstack(int pages) const;

    /// For resolution tags in pixels a micrometre. It gives no count of images: ImageJ would then expect them to lie
    /// end to end, and libtiff puts a directory between each two.
    static std::string format(const PixelSize& size);
};

} // namespace ocellus
