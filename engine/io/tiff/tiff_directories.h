#pragma once

#include "engine/io/tiff/ome_description.h"
#include "engine/io/tiff/tiff_file.h"

namespace ocellus::io {

/// The metadata of one TIFF directory (IFD), read without its pixels.
struct TiffDirectory {
    std::uint64_t offset = 0;
    int index = 0; ///< In the file's chain of directories
    std::uint32_t width = 0, height = 0;
    std::optional<PixelSize> pixelSize; ///< From this directory's own tags
    bool isTiled = false;
    bool isReduced = false, isMask = false; ///< By its SubfileType
    bool isNamedAsExtra = false;            ///< Named as a label, a macro image or a thumbnail
    bool isSlideScan = false;               ///< Written by a slide scanner
    bool mayHoldPlanes = false;             ///< May hold several planes, even if the file has other images

    std::uint64_t pixels() const { return std::uint64_t{width} * height; }
    bool hasSizeOf(const TiffDirectory& other) const { return width == other.width && height == other.height; }
};

/// Lists the directories from the current one on.
std::vector<TiffDirectory> listTiffDirectories(const TiffFile& file);

/// Filters out masks, reduced-resolution copies, and a slide's labels and overviews. Never returns an empty list.
std::vector<TiffDirectory> selectTiffImages(TiffFile& file, std::vector<TiffDirectory> directories,
                                            const std::optional<OmeDescription>& ome);

} // namespace ocellus::io
