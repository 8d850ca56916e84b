#include "engine/io/tiff/tiff_planes.h"

#include "engine/base/regex.h"
#include "engine/base/text.h"
#include "engine/io/tiff/imagej_description.h"
#include "engine/io/tiff/tiff_instruments.h"
#include "engine/io/tiff/tiff_layout.h"

#include <cmath>
#include <limits>

namespace ocellus::io {
namespace {

bool isUncompressedStrips(const TiffFile& file)
{
    return file.field<std::uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE) == COMPRESSION_NONE &&
           !TIFFIsTiled(file.handle());
}

bool holdsPlanes(const TiffFile& file, double count)
{
    const auto stride = static_cast<double>(TiffLayout(file).planeStride(file));
    return static_cast<double>(TIFFGetStrileOffset(file.handle(), 0)) + count * stride <=
           static_cast<double>(file.size());
}

/// tifffile states the array's shape: {"shape": [6, 32, 40], "truncated": true}, or formerly shape=(6, 32, 40).
double tifffilePlaneCount(const TiffFile& file, bool isOnlyImage)
{
    const std::string_view text = file.text(TIFFTAG_IMAGEDESCRIPTION);
    const bool isTruncated = text.find(R"("truncated": true)") != std::string_view::npos;
    if ((!isTruncated && !isOnlyImage) || !isUncompressedStrips(file))
        return 1;
    static const Regex pattern(R"(^(?:shape=\(|\{.*?"shape": *\[)([\d, ]+))");
    const std::optional<Regex::Match> shape = pattern.find(text);
    if (!shape)
        return 1;
    double samples = 1;
    for (const std::string_view length : split(shape->at(1), ','))
        samples *= parseNumber(trimmed(length)).value_or(1);
    const TiffLayout layout(file);
    const double count = samples / static_cast<double>(layout.shape.pixels() * layout.storedChannels);
    // Without the flag, this may be one page that another program copied out of the stack, description and all.
    return count > 1 && count == std::floor(count) && (isTruncated || holdsPlanes(file, count)) ? count : 1;
}

double statedPlaneCount(const TiffFile& file, bool isOnlyImage)
{
    // ISS Vista fills this tag with something else.
    const std::uint32_t depth = file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH).value_or(1);
    if (depth > 1 && file.text(TIFFTAG_SOFTWARE) != "ISS Vista") {
        if (!TIFFIsTiled(file.handle()) && TiffLayout(file).planar)
            throw unsupportedTiff("a volume in planar strips");
        return depth;
    }
    if (const double count = tifffilePlaneCount(file, isOnlyImage); count > 1 || !isOnlyImage)
        return count;
    // ImageJ never compresses, so a compressed page with its count was copied out of the stack.
    if (const auto imageJ = ImageJDescription::parse(file.text(TIFFTAG_IMAGEDESCRIPTION)))
        return isUncompressedStrips(file) ? imageJ->images : 1;
    return static_cast<double>(instrumentPlaneCount(file));
}

} // namespace

int countTiffPlanes(const TiffFile& file, bool isOnlyImage)
{
    const double count = statedPlaneCount(file, isOnlyImage);
    const bool isTiledVolume = TIFFIsTiled(file.handle()) && file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) == count;
    if (count > 1 && !isTiledVolume && !holdsPlanes(file, count))
        throw Error(ErrorKind::File, "it should hold {} images, but the file is cut short", count);
    if (count > std::numeric_limits<int>::max())
        throw Error(ErrorKind::File, "it has {} frames", count);
    return static_cast<int>(count);
}

} // namespace ocellus::io
