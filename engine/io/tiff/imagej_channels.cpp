#include "engine/io/tiff/imagej_channels.h"

#include "engine/io/byte_reader.h"

#include <bit>
#include <cmath>

namespace ocellus::io {
namespace {

constexpr std::uint32_t blockLengthsTag = 50838, blocksTag = 50839;
constexpr std::size_t lutLevels = 256; ///< All reds, then all greens, then all blues

} // namespace

std::vector<Channel> readImageJChannels(const TiffFile& file)
{
    // libtiff gives the lengths in this machine's byte order, and leaves the blocks in the file's.
    const std::string_view lengths = file.privateField(blockLengthsTag);
    const std::string_view blocks = file.privateField(blocksTag);
    const bool isBig = blocks.starts_with("IJIJ");
    const auto word = [isBig](std::string_view bytes, std::size_t at) {
        return isBig ? bigEndian(bytes, at, 4) : littleEndian(bytes, at, 4);
    };
    std::vector<std::string_view> parts;
    for (std::size_t at = 0, start = 0; at + 4 <= lengths.size() && start <= blocks.size(); at += 4) {
        parts.push_back(blocks.substr(start, littleEndian(lengths, at, 4)));
        start += parts.back().size();
    }
    if (parts.empty() || (!isBig && !blocks.starts_with("JIJI")))
        return {};

    std::vector<Channel> channels;
    const auto channel = [&channels](std::size_t index) -> Channel& {
        channels.resize(std::max(channels.size(), index + 1));
        return channels[index];
    };
    const auto number = [&](std::string_view bytes, std::size_t at) {
        return static_cast<float>(std::bit_cast<double>(std::uint64_t{word(bytes, at + (isBig ? 0 : 4))} << 32U |
                                                        word(bytes, at + (isBig ? 4 : 0))));
    };
    const auto level = [](std::string_view lut, std::size_t colour) {
        return bigEndian(lut, (colour + 1) * lutLevels - 1, 1);
    };
    auto next = parts.begin() + 1;
    for (std::size_t at = 4; at + 8 <= parts.front().size(); at += 8) {
        const std::uint32_t type = word(parts.front(), at);
        for (std::size_t i = 0; i < word(parts.front(), at + 4) && next != parts.end(); ++i, ++next) {
            if (type == bigEndian("luts", 0, 4) && next->size() == 3 * lutLevels)
                channel(i).colour = level(*next, 0) << 16U | level(*next, 1) << 8U | level(*next, 2);
            for (std::size_t c = 0; type == bigEndian("rang", 0, 4) && 16 * (c + 1) <= next->size(); ++c) {
                if (const DisplayRange range{number(*next, 16 * c), number(*next, 16 * c + 8)};
                    range.black < range.white && std::isfinite(range.white - range.black))
                    channel(c).range = range;
            }
        }
    }
    return channels;
}

void writeImageJChannels(TiffFile& file, const std::vector<Channel>& channels)
{
    if (channels.empty() ||
        !std::ranges::all_of(channels, [](const Channel& channel) { return channel.colour.has_value(); }))
        return;
    // libtiff writes in this machine's byte order.
    const std::array<std::uint32_t, 3> header{bigEndian("IJIJ", 0, 4), bigEndian("luts", 0, 4),
                                              static_cast<std::uint32_t>(channels.size())};
    std::string blocks(reinterpret_cast<const char*>(header.data()), sizeof header);
    std::vector<std::uint32_t> lengths{sizeof header};
    for (const Channel& channel : channels) {
        lengths.push_back(3 * lutLevels);
        for (std::size_t i = 0; i < 3 * lutLevels; ++i)
            blocks +=
                static_cast<char>((*channel.colour >> (16 - 8 * (i / lutLevels)) & 0xFFU) * (i % lutLevels) / 255);
    }

    static std::string name = "ImageJ";
    const std::array<TIFFFieldInfo, 2> tags{
        {{blockLengthsTag, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_LONG, FIELD_CUSTOM, 1, 1, name.data()},
         {blocksTag, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, 1, 1, name.data()}}};
    TIFFMergeFieldInfo(file.handle(), tags.data(), tags.size());
    file.require(
        TIFFSetField(file.handle(), blockLengthsTag, static_cast<std::uint32_t>(lengths.size()), lengths.data()) == 1 &&
        TIFFSetField(file.handle(), blocksTag, static_cast<std::uint32_t>(blocks.size()), blocks.data()) == 1);
}

} // namespace ocellus::io
