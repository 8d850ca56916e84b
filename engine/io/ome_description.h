#pragma once

#include "engine/io/hyperstack.h"

namespace ocellus {

/// What the XML in an OME-TIFF's first description says of its first image.
struct OmeDescription {
    std::optional<PixelSize> pixelSize;

    /// None if this file does not hold all of the image's planes.
    std::optional<Hyperstack> hyperstack;

    /// None unless the text is OME's.
    static std::optional<OmeDescription> parse(std::string_view text, int pages);
};

} // namespace ocellus
