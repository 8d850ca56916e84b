#pragma once

#include "engine/io/opened_file.h"

namespace ocellus::io {

/// One Image element of the OME XML.
struct OmeImage {
    std::string name;
    std::optional<PixelSize> pixelSize;

    /// None if this file does not hold all of the image's planes.
    std::optional<Hyperstack> hyperstack;
    std::vector<Channel> channels;
    std::optional<double> frameInterval; ///< In seconds
    Acquisition acquisition;
};

/// The parsed XML from an OME-TIFF's first ImageDescription tag.
struct OmeDescription {
    std::vector<OmeImage> images;
    std::vector<int> imageIndexOfPage; ///< -1 if the page belongs to no image

    const OmeImage* imageOfPage(int page) const
    {
        return imageIndexOfPage.at(page) < 0 ? nullptr : &images[imageIndexOfPage[page]];
    }

    /// None unless the text is OME's. A data set may span several files, which the XML tells apart by `fileName`.
    static std::optional<OmeDescription> parse(std::string_view text, int pages, const std::string& fileName = {});
};

} // namespace ocellus::io
