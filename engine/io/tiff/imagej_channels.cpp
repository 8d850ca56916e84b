#include "engine/io/tiff/imagej_channels.h"

#include "engine/io/byte_reader.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ocellus::io {
namespace {

constexpr std::uint32_t blockLengthsTag = 50838, blocksTag = 50839;
constexpr std::size_t lutLevels = 256; ///< All reds, then all greens, then all blues

Channel& channelAt(std::vector<Channel>& channels, std::size_t index)
{
    channels.resize(std::max(channels.size(), index + 1));
    return channels[index];
}

std::uint32_t lastColourOf(std::string_view lut)
{
    const auto level = [lut](std::size_t colour) { return bigEndian(lut, (colour + 1) * lutLevels - 1, 1); };
    return level(0) << 16U | level(1) << 8U | level(2);
}

/// The block has two doubles for each channel.
void readRanges(std::string_view block, std::endian order, std::vector<Channel>& channels)
{
    const auto number = [&](std::size_t at) {
        return static_cast<float>(std::bit_cast<double>(unsigned64At(block, at, order)));
    };
    for (std::size_t channel = 0; channel < block.size() / 16; ++channel) {
        const DisplayRange range{number(16 * channel), number(16 * channel + 8)};
        if (range.black < range.white && std::isfinite(range.white - range.black))
            channelAt(channels, channel).range = range;
    }
}

} // namespace

std::vector<Channel> readImageJChannels(const TiffFile& file)
{
    // libtiff gives the lengths in this machine's byte order, and leaves the blocks in the file's.
    const std::string_view lengths = file.privateField(blockLengthsTag);
    const std::string_view blocks = file.privateField(blocksTag);
    const std::endian order = blocks.starts_with("IJIJ") ? std::endian::big : std::endian::little;
    std::vector<std::string_view> parts;
    for (std::size_t at = 0, start = 0; at + 4 <= lengths.size() && start <= blocks.size(); at += 4) {
        parts.push_back(blocks.substr(start, littleEndian(lengths, at, 4)));
        start += parts.back().size();
    }
    if (parts.empty() || (order == std::endian::little && !blocks.starts_with("JIJI")))
        return {};

    // The first block lists the others, as pairs of a type and a count.
    std::vector<Channel> channels;
    auto next = parts.begin() + 1;
    for (std::size_t at = 4; at + 8 <= parts.front().size(); at += 8) {
        const std::uint32_t type = unsignedAt(parts.front(), at, 4, order);
        for (std::size_t i = 0; i < unsignedAt(parts.front(), at + 4, 4, order) && next != parts.end(); ++i, ++next) {
            if (type == bigEndian("luts", 0, 4) && next->size() == 3 * lutLevels)
                channelAt(channels, i).colour = lastColourOf(*next);
            if (type == bigEndian("rang", 0, 4))
                readRanges(*next, order, channels);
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
