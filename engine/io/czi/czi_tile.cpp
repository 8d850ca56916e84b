#include "engine/io/czi/czi_tile.h"

#include "engine/data/opencv_view.h"
#include "engine/io/compression.h"
#include "engine/io/czi/jpeg_xr.h"
#include "engine/io/decoder_pool.h"
#include "engine/io/raw_samples.h"

#include <cstring>
#include <map>

namespace ocellus::io {
namespace {

enum class CziCompression { None = 0, Jpeg = 1, Lzw = 2, JpegXr = 4, Zstd = 5, ZstdWithHeader = 6, Chunked = 7 };

/// Colour is stored as BGR or BGRA.
PixelFormat storedCziFormatOf(const CziTile& tile)
{
    using enum SampleType;
    static const std::map<int, std::pair<SampleType, int>> types{{0, {UInt8, 1}}, {1, {UInt16, 1}}, {2, {Float32, 1}},
                                                                 {3, {UInt8, 3}}, {4, {UInt16, 3}}, {8, {Float32, 3}},
                                                                 {9, {UInt8, 4}}, {12, {Int32, 1}}, {13, {Float64, 1}}};
    const auto found = types.find(tile.pixelType);
    if (found == types.end()) {
        const bool isComplex = tile.pixelType == 10 || tile.pixelType == 11;
        throw unsupportedCzi(isComplex ? "complex pixels" : fmt::format("pixel type {}", tile.pixelType));
    }
    return {checkedShape(tile.x.stored, tile.y.stored, found->second.second), found->second.first};
}

void requireCziCompression(const CziTile& tile)
{
    using enum CziCompression;
    switch (static_cast<CziCompression>(tile.compression)) {
    case None:
        return;
    case JpegXr:
    case Zstd:
    case ZstdWithHeader:
        if (tile.plane > 0)
            throw unsupportedCzi("several compressed planes in one subblock");
        return;
    case Jpeg:
        throw unsupportedCzi("JPEG compression");
    case Lzw:
        throw unsupportedCzi("LZW compression");
    case Chunked:
        throw unsupportedCzi("chunked compression");
    }
    constexpr int firstRawCode = 100;
    throw unsupportedCzi(tile.compression >= firstRawCode ? fmt::format("a camera's raw data ({})", tile.compression)
                                                          : fmt::format("compression {}", tile.compression));
}

/// The header has its own length first. It may say that all low bytes come before all high bytes.
void decodeCziZstd(std::string_view data, bool hasHeader, std::span<std::byte> into)
{
    const std::size_t headerSize = hasHeader ? littleEndian(data, 0, 1) : 0;
    if (hasHeader && headerSize != 1 && (headerSize != 3 || littleEndian(data, 1, 1) != 1))
        throw unsupportedCzi("an unknown zstd header");
    const bool areBytesSplit = headerSize == 3 && (littleEndian(data, 2, 1) & 1U) != 0;
    const std::string plain = decompress(Compression::Zstd, data.substr(headerSize), into.size());
    requireBytes(into.size(), plain.size());
    std::memcpy(into.data(), plain.data(), into.size());
    for (std::size_t i = 0, half = into.size() / 2; areBytesSplit && i < half; ++i) {
        into[2 * i] = static_cast<std::byte>(plain[i]);
        into[2 * i + 1] = static_cast<std::byte>(plain[half + i]);
    }
}

/// Some versions of ZEN code a few rows or columns more or fewer than the directory says.
Image decodeCziJpegXr(const std::string& data, PixelFormat format, DecoderPool& decoders)
{
    constexpr std::uint64_t slack = 16;
    const auto [width, height, channels] = format.shape;
    Image decoded = decoders.run("JPEG XR", decodeJpegXrInWorker, data, (width + slack) * (height + slack));
    if (decoded.format() == format)
        return decoded;
    if (decoded.type() != format.type || decoded.shape().channels != channels)
        throw Error(ErrorKind::File, "its JPEG XR data does not have the pixel type that its directory states");
    Image fitted = Image::zeros(format);
    const cv::Rect common(0, 0, std::min(width, decoded.shape().width), std::min(height, decoded.shape().height));
    asMat(decoded)(common).copyTo(asMat(fitted)(common));
    return fitted;
}

} // namespace

PixelFormat cziFormatOf(const CziTile& tile)
{
    requireCziCompression(tile);
    PixelFormat format = storedCziFormatOf(tile);
    format.shape.channels = std::min(format.shape.channels, 3);
    return format;
}

Image readCziTile(const platform::InputFile& file, const CziTile& tile, DecoderPool& decoders)
{
    const ByteRange data = cziDataOf(file, tile);
    const auto compression = static_cast<CziCompression>(tile.compression);
    if (compression == CziCompression::JpegXr)
        return decodeCziJpegXr(readRange(file, data), cziFormatOf(tile), decoders);

    const PixelFormat format = storedCziFormatOf(tile);
    if (compression == CziCompression::None)
        requireBytes((tile.plane + 1) * format.bytes(), data.size);
    Image image(format.shape, format.type);
    if (compression == CziCompression::None)
        file.read(data.offset + tile.plane * format.bytes(), image.bytes());
    else
        decodeCziZstd(readRange(file, data), compression == CziCompression::ZstdWithHeader, image.bytes());
    return format.shape.channels == 1 ? image : withChannels(image, std::array{2, 1, 0});
}

} // namespace ocellus::io
