#include "engine/io/czi/czi_segments.h"

#include "engine/io/plane_grid.h"

#include <algorithm>

namespace ocellus::io {
namespace {

constexpr std::size_t cziSegmentHeaderSize = 32;
constexpr std::size_t cziEntrySize = 32; ///< Without its dimensions
constexpr std::size_t cziDimensionSize = 20;
constexpr std::uint32_t maxCziDimensions = 32;

Error damagedCzi(std::string_view part)
{
    return {ErrorKind::File, "its CZI {} is damaged", part};
}

std::int64_t signedAt(std::string_view bytes, std::size_t at)
{
    return static_cast<std::int32_t>(littleEndian(bytes, at, 4));
}

/// `size` bytes of a segment's data, from `skip` on.
std::string readCziSegment(const platform::InputFile& file, std::uint64_t position, std::string_view id,
                           std::uint64_t skip, std::uint64_t size)
{
    if (!readRange(file, {position, cziSegmentHeaderSize}).starts_with(id))
        throw damagedCzi(fmt::format("segment {} at byte {}", id, position));
    if (size > maxMetadataBytes)
        throw Error(ErrorKind::File, "its CZI segment {} has {} bytes, and the limit is {}", id, size,
                    maxMetadataBytes);
    return readRange(file, {position + cziSegmentHeaderSize + skip, size});
}

std::int64_t* coordinateOf(CziTile& tile, char dimension)
{
    switch (dimension) {
    case 'C':
        return &tile.channel;
    case 'Z':
        return &tile.slice;
    case 'T':
        return &tile.time;
    default:
        const std::size_t index = cziSeriesDimensions.find(dimension);
        return index < tile.series.size() ? &tile.series.at(index) : nullptr;
    }
}

/// Adds the planes of one directory entry.
void addCziTiles(std::string_view entry, std::uint64_t fileSize, std::vector<CziTile>& tiles)
{
    if (signedAt(entry, 14) != 0)
        throw unsupportedCzi("pixels in further files");
    CziTile tile{.position = unsigned64At(entry, 6),
                 .pixelType = static_cast<int>(signedAt(entry, 2)),
                 .compression = static_cast<int>(signedAt(entry, 18))};
    std::vector<std::pair<std::int64_t*, std::int64_t>> runs; // A coordinate and its count, fastest first
    double planes = 1;
    for (std::size_t at = cziEntrySize; at < entry.size(); at += cziDimensionSize) {
        const char dimension = entry[at];
        CziExtent extent{signedAt(entry, at + 4), signedAt(entry, at + 8), signedAt(entry, at + 16)};
        if (dimension == 'X' || dimension == 'Y') {
            extent.stored = extent.stored == 0 ? extent.size : extent.stored;
            (dimension == 'X' ? tile.x : tile.y) = extent;
        } else if (dimension == 'M') {
            tile.mosaicIndex = extent.start;
        } else if (std::int64_t* coordinate = coordinateOf(tile, dimension)) {
            *coordinate = extent.start;
            runs.emplace_back(coordinate, std::max<std::int64_t>(extent.size, 1));
            planes *= static_cast<double>(runs.back().second);
        } else if (extent.start != 0 || extent.size > 1) {
            throw unsupportedCzi("an unknown dimension");
        }
    }
    if (std::min({tile.x.size, tile.x.stored, tile.y.size, tile.y.stored}) <= 0)
        throw damagedCzi("directory");
    constexpr int maxTiles = 1 << 21;
    if (planes + static_cast<double>(tiles.size()) > maxTiles)
        throw Error(ErrorKind::File, "it claims more than {} planes and tiles, which is the limit", maxTiles);
    requireBytes(static_cast<std::uint64_t>(planes) + tiles.size(), fileSize); // Each needs a byte at the least.

    const CziTile first = tile;
    for (int plane = 0; plane < planes; ++plane) {
        tile = first;
        tile.plane = plane;
        for (std::int64_t rest = plane; const auto& [coordinate, count] : runs) {
            *coordinate += rest % count;
            rest /= count;
        }
        tiles.push_back(tile);
    }
}

std::vector<CziTile> readCziDirectory(const platform::InputFile& file, std::uint64_t position)
{
    constexpr std::size_t headerSize = 128;
    const std::string sizes = readRange(file, {position, cziSegmentHeaderSize});
    const std::uint64_t used = unsigned64At(sizes, 24);
    const std::string directory =
        readCziSegment(file, position, "ZISRAWDIRECTORY", 0, used != 0 ? used : unsigned64At(sizes, 16));
    std::vector<CziTile> tiles;
    std::size_t at = headerSize;
    for (std::uint32_t left = littleEndian(directory, 0, 4); left > 0; --left) {
        const std::uint32_t dimensions = littleEndian(directory, at + 28, 4);
        if (dimensions > maxCziDimensions || directory.compare(at, 2, "DV") != 0)
            throw damagedCzi("directory");
        const std::size_t size = cziEntrySize + dimensions * cziDimensionSize;
        requireBytes(at + size, directory.size());
        addCziTiles(std::string_view(directory).substr(at, size), file.size(), tiles);
        at += size;
    }
    return tiles;
}

/// The content of a segment that has its size first, and a header of 256 bytes.
std::string readCziBlob(const platform::InputFile& file, std::uint64_t position, std::string_view id)
{
    constexpr std::size_t headerSize = 256;
    return readCziSegment(file, position, id, headerSize, littleEndian(readCziSegment(file, position, id, 0, 4), 0, 4));
}

std::vector<double> readCziTimeStamps(const platform::InputFile& file, std::uint64_t attachments)
{
    constexpr std::size_t headerSize = 256;
    constexpr std::size_t entrySize = 128;
    constexpr std::string_view id = "ZISRAWATTDIR";
    const std::uint32_t count = littleEndian(readCziSegment(file, attachments, id, 0, 4), 0, 4);
    const std::string entries = readCziSegment(file, attachments, id, headerSize, count * entrySize);
    std::vector<double> stamps;
    for (std::size_t at = 0; at < entries.size(); at += entrySize) {
        if (entries.compare(at + 40, 6, "CZTIMS") != 0)
            continue;
        const std::string list = readCziBlob(file, unsigned64At(entries, at + 12), "ZISRAWATTACH");
        for (std::size_t i = 1; i <= littleEndian(list, 4, 4) && (i + 1) * sizeof(double) <= list.size(); ++i)
            stamps.push_back(doubleAt(list, i * sizeof(double)));
        break;
    }
    return stamps;
}

} // namespace

Error unsupportedCzi(std::string_view feature)
{
    return {ErrorKind::File,
            "it is a CZI file with {}, which Ocellus does not read. In ZEN, save it as one uncompressed CZI file or "
            "export it as OME-TIFF",
            feature};
}

CziContents readCziContents(const platform::InputFile& file)
{
    const std::string header = readCziSegment(file, 0, "ZISRAWFILE", 0, 80);
    if (const std::uint32_t version = littleEndian(header, 0, 4); version != 1)
        throw unsupportedCzi(fmt::format("format version {}", version));
    if (littleEndian(header, 48, 4) != 0)
        throw unsupportedCzi("only a part of an acquisition");
    const std::uint64_t directory = unsigned64At(header, 52);
    if (directory == 0)
        throw Error(ErrorKind::File, "this CZI file was not closed, so it has no directory. Open and save it in ZEN");

    CziContents contents{readCziDirectory(file, directory)};
    if (contents.tiles.empty())
        throw Error(ErrorKind::File, "this CZI file holds no image");
    if (const std::uint64_t metadata = unsigned64At(header, 60); metadata != 0)
        contents.xml = readCziBlob(file, metadata, "ZISRAWMETADATA");
    const auto [earliest, latest] = std::ranges::minmax(contents.tiles, {}, &CziTile::time);
    if (const std::uint64_t attachments = unsigned64At(header, 72); attachments != 0 && earliest.time < latest.time)
        contents.timeStamps = readCziTimeStamps(file, attachments);
    return contents;
}

ByteRange cziDataOf(const platform::InputFile& file, const CziTile& tile)
{
    constexpr std::size_t sizesLength = 16;
    constexpr std::uint64_t minHeaderSize = 256;
    const std::string header = readCziSegment(file, tile.position, "ZISRAWSUBBLOCK", 0, sizesLength + cziEntrySize);
    const std::uint64_t headerSize = header.size() + cziDimensionSize * littleEndian(header, sizesLength + 28, 4);
    const std::uint64_t metadataSize = littleEndian(header, 0, 4);
    const ByteRange data{tile.position + cziSegmentHeaderSize + std::max(headerSize, minHeaderSize) + metadataSize,
                         unsigned64At(header, 8)};
    requireBytes(data.offset, file.size());
    requireBytes(data.size, file.size() - data.offset);
    return data;
}

} // namespace ocellus::io
