#include "engine/io/still_header.h"

#include "engine/core/image.h"

#include <cstdlib>

namespace ocellus {
namespace {

/// The file must reach as far as `end`.
void need(std::string_view bytes, std::uint64_t end)
{
    if (end > bytes.size())
        throw Error(Fault::File, "the file is cut short");
}

std::uint32_t bigEndian(std::string_view bytes, std::size_t at, std::size_t count)
{
    need(bytes, at + count);
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(at, count))
        value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

std::uint32_t littleEndian(std::string_view bytes, std::size_t at, std::size_t count)
{
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < count; ++i)
        value |= bigEndian(bytes, at + i, 1) << (8 * i);
    return value;
}

StillHeader inspectPng(std::string_view bytes)
{
    checkedShape(bigEndian(bytes, 16, 4), bigEndian(bytes, 20, 4), 1);
    // A chunk is its length, its type, its data and a checksum.
    constexpr std::uint32_t endChunk = 0x49454E44;
    for (std::size_t chunk = 8; bigEndian(bytes, chunk + 4, 4) != endChunk;)
        chunk += std::size_t{12} + bigEndian(bytes, chunk, 4);
    constexpr std::uint32_t colourBit = 2;
    return {.isGrey = (bigEndian(bytes, 25, 1) & colourBit) == 0};
}

StillHeader inspectJpeg(std::string_view bytes)
{
    // Segments are skipped whole, since one may hold a thumbnail with an end mark of its own.
    constexpr std::uint32_t endOfImage = 0xD9;
    for (std::size_t at = 2;;) {
        at = std::min(bytes.find('\xFF', at), bytes.size());
        const std::uint32_t marker = bigEndian(bytes, at + 1, 1);
        if (marker == endOfImage)
            return {};
        const bool hasLength = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > endOfImage);
        const bool startsFrame = hasLength && marker < 0xD0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
        if (startsFrame)
            checkedShape(bigEndian(bytes, at + 7, 2), bigEndian(bytes, at + 5, 2), 1);
        at += hasLength ? 2 + bigEndian(bytes, at + 2, 2) : 1;
    }
}

/// EXIF is laid out as a TIFF. Broken EXIF does the pixels no harm, so it counts as none.
Orientation orientationIn(std::string_view exif)
{
    constexpr std::uint32_t orientationTag = 0x112;
    constexpr std::size_t entryBytes = 12;
    exif.remove_prefix(exif.starts_with("Exif") ? std::min<std::size_t>(6, exif.size()) : 0);
    const auto number = exif.starts_with("MM") ? bigEndian : littleEndian;
    try {
        const std::size_t directory = number(exif, 4, 4);
        for (std::size_t i = 0; i < number(exif, directory, 2); ++i) {
            const std::size_t entry = directory + 2 + i * entryBytes;
            if (number(exif, entry, 2) == orientationTag)
                return orientationFromTiff(static_cast<int>(number(exif, entry + 8, 2)));
        }
    } catch (const Error&) {
        return {};
    }
    return {};
}

StillHeader inspectWebP(std::string_view bytes)
{
    need(bytes, std::uint64_t{8} + littleEndian(bytes, 4, 4));
    // Only the extended form has room to claim more than 16,384 pixels on a side.
    if (bytes.substr(12, 4) == "VP8X")
        checkedShape(littleEndian(bytes, 24, 3) + 1, littleEndian(bytes, 27, 3) + 1, 1);
    // A chunk is its type, its length and its data, padded to an even length.
    for (std::size_t chunk = 12; chunk + 8 <= bytes.size();) {
        const std::size_t length = littleEndian(bytes, chunk + 4, 4);
        if (bytes.substr(chunk, 4) == "EXIF")
            return {.orientation = orientationIn(bytes.substr(chunk + 8, length))};
        chunk += 8 + length + length % 2;
    }
    return {};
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
    if (const bool isPlain = littleEndian(bytes, 30, 4) == 0; isPlain)
        need(bytes, littleEndian(bytes, 10, 4) + width * height * littleEndian(bytes, 28, 2) / 8);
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

} // namespace ocellus
