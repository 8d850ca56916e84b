#include "engine/io/images/still_header.h"

#include "engine/data/image.h"
#include "engine/io/byte_reader.h"

#include <cstdlib>

namespace ocellus::io {
namespace {

StillHeader inspectPng(std::string_view bytes)
{
    checkedShape(bigEndian(bytes, 16, 4), bigEndian(bytes, 20, 4), 1);
    constexpr std::uint32_t colourBit = 2;
    constexpr std::uint32_t alphaBit = 4;
    const std::uint32_t colourType = bigEndian(bytes, 25, 1);
    StillHeader header{.isGrey = (colourType & colourBit) == 0, .hasAlpha = (colourType & alphaBit) != 0};
    std::string_view exif;
    // A chunk is its length, its type, its data and a checksum.
    constexpr std::uint32_t endChunk = 0x49454E44;
    for (std::size_t chunk = 8; bigEndian(bytes, chunk + 4, 4) != endChunk;) {
        const std::size_t length = bigEndian(bytes, chunk, 4);
        const std::string_view type = bytes.substr(chunk + 4, 4);
        header.hasAlpha |= type == "tRNS";
        if (type == "eXIf")
            exif = bytes.substr(chunk + 8, length);
        chunk += 12 + length;
    }
    if (header.hasAlpha && !exif.empty())
        header.orientation = exifOrientationIn(exif);
    return header;
}

/// libjpeg decodes only 8-bit samples, by the sequential or progressive process.
void checkJpegProcess(int marker, std::uint32_t precision)
{
    constexpr int jpegLs = 0xF7;
    const bool isLossless = marker == jpegLs || (marker & 3) == 3;
    if (!isLossless && (marker & 4) == 0 && precision == 8)
        return;
    const std::string kind = precision == 8 ? "hierarchical" : fmt::format("{}-bit", precision);
    throw Error(ErrorKind::File, "it is a {} JPEG file, which Ocellus does not read. Convert it to PNG or TIFF",
                isLossless ? "lossless" : kind);
}

StillHeader inspectJpeg(std::string_view bytes)
{
    // Segments are skipped whole, since one may hold a thumbnail with an end mark of its own.
    constexpr int endOfImage = 0xD9;
    for (std::size_t at = 2;;) {
        at = std::min(bytes.find('\xFF', at), bytes.size());
        const auto marker = static_cast<int>(bigEndian(bytes, at + 1, 1));
        if (marker == endOfImage)
            return {};
        if (jpegMarkerStartsFrame(marker)) {
            checkedShape(bigEndian(bytes, at + 7, 2), bigEndian(bytes, at + 5, 2), 1);
            checkJpegProcess(marker, bigEndian(bytes, at + 4, 1));
        }
        at += jpegMarkerHasLength(marker) ? 2 + bigEndian(bytes, at + 2, 2) : 1;
    }
}

StillHeader inspectWebP(std::string_view bytes)
{
    requireBytes(std::uint64_t{8} + littleEndian(bytes, 4, 4), bytes.size());
    // Only the extended form has room to claim more than 16,384 pixels on a side.
    if (bytes.substr(12, 4) == "VP8X")
        checkedShape(littleEndian(bytes, 24, 3) + 1, littleEndian(bytes, 27, 3) + 1, 1);
    // A chunk is its type, its length and its data, padded to an even length.
    for (std::size_t chunk = 12; chunk + 8 <= bytes.size();) {
        const std::size_t length = littleEndian(bytes, chunk + 4, 4);
        if (bytes.substr(chunk, 4) == "EXIF")
            return {.hasAlpha = true, .orientation = exifOrientationIn(bytes.substr(chunk + 8, length))};
        chunk += 8 + length + length % 2;
    }
    return {.hasAlpha = true};
}

StillHeader inspectBmp(std::string_view bytes)
{
    constexpr std::uint32_t oldestHeaderSize = 12;
    if (littleEndian(bytes, 14, 4) == oldestHeaderSize) {
        checkedShape(littleEndian(bytes, 18, 2), littleEndian(bytes, 20, 2), 1);
        return {};
    }
    // A negative height means that the rows run from the top.
    const std::uint64_t width = littleEndian(bytes, 18, 4);
    const std::uint64_t height = std::abs(std::int64_t{static_cast<std::int32_t>(littleEndian(bytes, 22, 4))});
    checkedShape(width, height, 1);
    constexpr std::uint32_t bitFields = 3;
    const std::uint32_t compression = littleEndian(bytes, 30, 4);
    if (compression > bitFields)
        throw Error(ErrorKind::File,
                    "it is a BMP file with compression {}, which Ocellus does not read. Convert it to PNG",
                    compression);
    if (compression == 0 || compression == bitFields)
        requireBytes(littleEndian(bytes, 10, 4) + width * height * littleEndian(bytes, 28, 2) / 8, bytes.size());
    return {};
}

} // namespace

StillHeader inspectStill(std::string_view bytes, FileType type)
{
    if (type == FileType::Png)
        return inspectPng(bytes);
    if (type == FileType::Jpeg)
        return inspectJpeg(bytes);
    return type == FileType::WebP ? inspectWebP(bytes) : inspectBmp(bytes);
}

Orientation exifOrientationIn(std::string_view exif)
{
    // EXIF is laid out as a TIFF.
    constexpr std::uint32_t orientationTag = 0x112;
    constexpr std::size_t entryBytes = 12;
    exif.remove_prefix(exif.starts_with("Exif") ? std::min<std::size_t>(6, exif.size()) : 0);
    const std::endian order = exif.starts_with("MM") ? std::endian::big : std::endian::little;
    try {
        const std::size_t directory = unsignedAt(exif, 4, 4, order);
        for (std::size_t i = 0; i < unsignedAt(exif, directory, 2, order); ++i) {
            const std::size_t entry = directory + 2 + i * entryBytes;
            if (unsignedAt(exif, entry, 2, order) == orientationTag)
                return orientationFromTiff(static_cast<int>(unsignedAt(exif, entry + 8, 2, order)));
        }
    } catch (const Error&) {
        return {};
    }
    return {};
}

bool jpegMarkerHasLength(int marker)
{
    return marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
}

bool jpegMarkerStartsFrame(int marker)
{
    return (marker >= 0xC0 && marker < 0xD0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) || marker == 0xF7;
}

} // namespace ocellus::io
