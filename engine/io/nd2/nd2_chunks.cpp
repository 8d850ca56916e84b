#include "engine/io/nd2/nd2_chunks.h"

#include "engine/io/plane_grid.h"

#include <charconv>

namespace ocellus::io {
namespace {

constexpr std::string_view nd2MapSignature = "ND2 CHUNK MAP SIGNATURE 0000001!";

std::string readNd2Metadata(const platform::InputFile& file, std::uint64_t position)
{
    const ByteRange data = nd2DataAt(file, position);
    if (data.size > maxMetadataBytes)
        throw Error(ErrorKind::File, "its ND2 metadata has {} bytes, and the limit is {}", data.size, maxMetadataBytes);
    return readRange(file, data);
}

} // namespace

Error unsupportedNd2(std::string_view feature)
{
    return {ErrorKind::File,
            "it is an ND2 file with {}, which Ocellus does not read. In NIS-Elements, save it again without "
            "compression or export it as OME-TIFF",
            feature};
}

ByteRange nd2DataAt(const platform::InputFile& file, std::uint64_t position)
{
    constexpr std::uint32_t magic = 0x0ABECEDA;
    const std::string header = readRange(file, {position, 16}); // The magic, the name's length and the data's
    if (littleEndian(header, 0, 4) != magic)
        throw Error(ErrorKind::File, "its ND2 chunk at byte {} is damaged", position);
    const ByteRange data{position + header.size() + littleEndian(header, 4, 4), unsigned64At(header, 8)};
    requireBytes(data.offset, file.size());
    requireBytes(data.size, file.size() - data.offset);
    return data;
}

Nd2ChunkMap::Nd2ChunkMap(const platform::InputFile& file)
{
    constexpr std::size_t trailerSize = nd2MapSignature.size() + 8;
    requireBytes(trailerSize, file.size());
    const std::string trailer = readRange(file, {file.size() - trailerSize, trailerSize});
    if (!trailer.starts_with(nd2MapSignature))
        throw Error(ErrorKind::File, "this ND2 file is cut short or was not closed, so it has no index. Copy it again, "
                                     "or open and save it in NIS-Elements");

    // Each entry is a name that ends in "!", a position and a size.
    const std::string map = readNd2Metadata(file, unsigned64At(trailer, nd2MapSignature.size()));
    for (std::string_view rest = map; !rest.starts_with(nd2MapSignature);) {
        const std::size_t end = rest.find('!');
        if (end == std::string_view::npos || rest.size() < end + 17)
            throw Error(ErrorKind::File, "its ND2 index is damaged");
        constexpr std::string_view framePrefix = "ImageDataSeq|";
        const std::string_view name = rest.substr(0, end);
        const std::uint64_t position = unsigned64At(rest, end + 1);
        int number = -1;
        if (name.starts_with(framePrefix))
            std::from_chars(name.data() + framePrefix.size(), name.data() + name.size(), number);
        if (number >= maxPlanes)
            throw Error(ErrorKind::File, "it claims more than {} frames, which is the limit", maxPlanes);
        if (number >= 0)
            frames[number] = position;
        else
            others[std::string(name)] = position;
        rest.remove_prefix(end + 17);
    }
}

std::string Nd2ChunkMap::read(const platform::InputFile& file, std::initializer_list<std::string_view> names) const
{
    for (const std::string_view name : names) {
        if (const auto found = others.find(name); found != others.end())
            return readNd2Metadata(file, found->second);
    }
    return {};
}

} // namespace ocellus::io
