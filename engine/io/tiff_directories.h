#pragma once

#include "engine/io/ome_description.h"
#include "engine/io/tiff_file.h"

namespace ocellus {

/// What is known of a directory without reading its pixels.
struct TiffDirectory {
    std::uint64_t offset = 0;
    int index = 0; ///< In the file's chain of directories
    std::uint32_t width = 0, height = 0;
    std::optional<PixelSize> pixelSize; ///< By its own tags
    bool isTiled = false;
    bool isReduced = false, isMask = false; ///< By its SubfileType
    bool isNamedAsExtra = false;            ///< As a label, a macro image or a thumbnail
    bool isOfSlide = false;                 ///< A slide scanner wrote it
    bool mayHoldPlanes = false;             ///< Even beside other images

    std::uint64_t pixels() const { return std::uint64_t{width} * height; }
    bool hasSizeOf(const TiffDirectory& other) const { return width == other.width && height == other.height; }
};

/// The chain from the current directory on.
std::vector<TiffDirectory> listTiffDirectories(const TiffFile& file);

/// Leaves out masks, reduced copies, and the labels and overviews of a slide. Never empty.
std::vector<TiffDirectory> selectTiffImages(TiffFile& file, std::vector<TiffDirectory> directories,
                                            const std::optional<OmeDescription>& ome);

} // namespace ocellus
