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

/// How a TIFF's OME XML refers to other files. All is empty if the text is not OME's.
struct OmeLinks {
    std::string uuid;               ///< Of the TIFF itself
    std::string metadataFile;       ///< If the XML that describes its pages is elsewhere
    bool namesSeveralFiles = false; ///< For the planes of one image

    static OmeLinks parse(std::string_view text);
};

/// The OME XML of a dataset whose planes are spread over several TIFFs.
struct OmeDataset {
    struct File {
        std::string name, uuid;
        auto operator<=>(const File&) const = default;
    };

    struct Plane {
        int file = -1; ///< -1 if it is in none
        int directory = 0;
    };

    struct Image {
        OmeImage described; ///< The pages of its hyperstack are indices into `planes`
        std::vector<Plane> planes;
    };

    std::vector<File> files;
    std::vector<Image> images; ///< Those with a plane in some file

    /// `fileName` is that of the TIFF that holds the text, or empty for a companion file. Throws if it is malformed.
    static OmeDataset parse(std::string_view text, const std::string& fileName);
};

} // namespace ocellus::io
