#include "engine/io/images/animation.h"
#include "engine/io/images/still_header.h"
#include "engine/io/images/still_reader.h"

extern "C" {
#include <libavutil/crc.h>
}

#include <opencv2/core.hpp>

#include <algorithm>

// Follows the PNG specification, third edition. OpenCV decodes each frame as a separate PNG.

namespace ocellus::io {
namespace {

struct PngChunk {
    std::string type;
    ByteRange data;

    /// With the length and the type before the data, and the checksum after it.
    ByteRange whole() const { return {data.offset - 8, data.size + 12}; }
};

PngChunk pngChunkAt(const platform::InputFile& file, std::uint64_t offset)
{
    const std::string header = readRange(file, {offset, 8});
    return {header.substr(4), {offset + 8, bigEndian(header, 0, 4)}};
}

std::string pngNumber(std::uint32_t value)
{
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string encodePngChunk(std::string_view type, std::string_view data)
{
    const std::string body = std::string(type).append(data);
    const std::uint32_t checksum = ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX,
                                           reinterpret_cast<const std::uint8_t*>(body.data()), body.size());
    return pngNumber(data.size()) + body + pngNumber(checksum);
}

/// The chunks that all frames share.
struct PngFrameDecoder {
    std::string header;       ///< IHDR's data
    std::string palette;      ///< PLTE's
    std::string transparency; ///< tRNS's

    std::uint32_t colourType() const { return bigEndian(header, 9, 1); }
    bool hasAlpha() const { return (colourType() & 4) != 0 || !transparency.empty(); }

    cv::Mat operator()(const AnimationFrame& frame, const std::string& bytes) const
    {
        std::string png = "\x89PNG\r\n\x1A\n";
        png += encodePngChunk("IHDR", pngNumber(frame.area.width) + pngNumber(frame.area.height) + header.substr(8));
        png += palette.empty() ? "" : encodePngChunk("PLTE", palette);
        png += transparency.empty() ? "" : encodePngChunk("tRNS", transparency);
        cv::Mat rgba = decodeRgba(png + encodePngChunk("IDAT", bytes) + encodePngChunk("IEND", ""));
        if (colourType() == 0 && !transparency.empty())
            applyGreyKey(rgba);
        return rgba;
    }

    /// OpenCV ignores the transparent level of a grey image. Encoders use it for pixels that have not changed.
    void applyGreyKey(cv::Mat& rgba) const
    {
        const std::uint32_t depth = bigEndian(header, 8, 1);
        const double key = bigEndian(transparency, 0, 2) * (depth < 8 ? 255 / ((1U << depth) - 1) : 1);
        cv::Mat grey;
        cv::extractChannel(rgba, grey, 0);
        rgba.setTo(cv::Scalar(key, key, key, 0), grey == key);
    }
};

bool isAnimatedPng(const platform::InputFile& file)
{
    // A truncated still image is reported only when it is read, so that its folder still opens.
    for (std::uint64_t offset = 8; offset + 8 <= file.size();) {
        const PngChunk chunk = pngChunkAt(file, offset);
        if (chunk.type == "acTL" || chunk.type == "IDAT" || chunk.type == "IEND")
            return chunk.type == "acTL";
        offset = chunk.whole().end();
    }
    return false;
}

void addPngFrame(Animation& animation, std::string_view control, bool hasAlpha)
{
    using enum AnimationFrame::Disposal;
    constexpr double defaultDenominator = 100;
    const std::uint32_t denominator = bigEndian(control, 22, 2);
    const double tick = 1 / (denominator == 0 ? defaultDenominator : denominator);
    animation.timeResolution = animation.frames.empty() ? tick : std::min(animation.timeResolution, tick);
    animation.frames.push_back(
        {.area = checkedFrameArea(bigEndian(control, 12, 4), bigEndian(control, 16, 4), bigEndian(control, 4, 4),
                                  bigEndian(control, 8, 4), animation.size),
         .duration = bigEndian(control, 20, 2) * tick,
         .blends = hasAlpha && bigEndian(control, 25, 1) == 1,
         .disposal = std::array{Keep, Clear, Restore}.at(std::min(bigEndian(control, 24, 1), 2U))});
}

} // namespace

std::optional<Animation> readPngAnimation(const platform::InputFile& file)
{
    if (!isAnimatedPng(file))
        return std::nullopt;
    PngFrameDecoder decoder{.header = readRange(file, {16, 13})};
    const Shape shape = checkedShape(bigEndian(decoder.header, 0, 4), bigEndian(decoder.header, 4, 4), 1);
    Animation animation{.size = {shape.width, shape.height}, .isGrey = (decoder.colourType() & 2) == 0};
    for (PngChunk chunk = pngChunkAt(file, 8); chunk.type != "IEND"; chunk = pngChunkAt(file, chunk.whole().end())) {
        // An image before the first fcTL is only for viewers that show no animations.
        const bool isInFrame = !animation.frames.empty();
        if (chunk.type == "PLTE")
            decoder.palette = readRange(file, chunk.data);
        else if (chunk.type == "tRNS")
            decoder.transparency = readRange(file, chunk.data);
        else if (chunk.type == "eXIf")
            animation.orientation = exifOrientationIn(readRange(file, chunk.data));
        else if (chunk.type == "fcTL")
            addPngFrame(animation, readRange(file, chunk.data), decoder.hasAlpha());
        else if (chunk.type == "IDAT" && isInFrame)
            animation.frames.back().data.push_back(chunk.data);
        else if (chunk.type == "fdAT" && isInFrame && chunk.data.size >= 4) // It starts with a sequence number.
            animation.frames.back().data.push_back({chunk.data.offset + 4, chunk.data.size - 4});
    }
    animation.decode = std::move(decoder);
    return animation;
}

} // namespace ocellus::io
