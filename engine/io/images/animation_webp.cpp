#include "engine/io/images/animation.h"
#include "engine/io/images/still_header.h"
#include "engine/io/images/still_reader.h"

// Follows the WebP container specification, RFC 9649. OpenCV decodes each frame as a separate WebP.

namespace ocellus::io {
namespace {

std::string riffNumber(std::uint64_t value, std::size_t count)
{
    std::string bytes;
    for (std::size_t i = 0; i < count; ++i)
        bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

cv::Mat decodeWebPFrame(const AnimationFrame& frame, const std::string& chunks)
{
    constexpr std::uint32_t alphaFlag = 0x10;
    const std::string body = "WEBPVP8X" + riffNumber(10, 4) + riffNumber(alphaFlag, 4) +
                             riffNumber(frame.area.width - 1, 3) + riffNumber(frame.area.height - 1, 3) + chunks;
    return decodeRgba("RIFF" + riffNumber(body.size(), 4) + body);
}

AnimationFrame readWebPFrame(const platform::InputFile& file, ByteRange chunk, cv::Size canvas)
{
    constexpr std::uint64_t headerSize = 16;
    requireBytes(headerSize, chunk.size);
    const std::string header = readRange(file, {chunk.offset, headerSize});
    const std::uint32_t flags = littleEndian(header, 15, 1);
    return {.area = checkedFrameArea(2 * littleEndian(header, 0, 3), 2 * littleEndian(header, 3, 3),
                                     littleEndian(header, 6, 3) + 1, littleEndian(header, 9, 3) + 1, canvas),
            .duration = littleEndian(header, 12, 3) / 1000.0,
            .blends = (flags & 2) == 0,
            .disposal = (flags & 1) == 0 ? AnimationFrame::Disposal::Keep : AnimationFrame::Disposal::Clear,
            .data = {{chunk.offset + headerSize, chunk.size - headerSize}}};
}

} // namespace

std::optional<Animation> readWebPAnimation(const platform::InputFile& file)
{
    constexpr std::size_t headerSize = 30;
    constexpr std::uint32_t animationFlag = 2;
    const std::string header = file.head(headerSize);
    if (header.size() < headerSize || header.substr(12, 4) != "VP8X" || (header[20] & animationFlag) == 0)
        return std::nullopt;
    const std::uint64_t end = std::uint64_t{8} + littleEndian(header, 4, 4);
    requireBytes(end, file.size());
    const Shape shape = checkedShape(littleEndian(header, 24, 3) + 1, littleEndian(header, 27, 3) + 1, 1);
    Animation animation{.size = {shape.width, shape.height}, .timeResolution = 1e-3, .decode = decodeWebPFrame};
    // A chunk is its type, its length and its data, padded to an even length.
    for (std::uint64_t offset = 12; offset + 8 <= end;) {
        const std::string start = readRange(file, {offset, 8});
        const ByteRange data{offset + 8, littleEndian(start, 4, 4)};
        requireBytes(data.end(), end);
        if (start.starts_with("ANMF"))
            animation.frames.push_back(readWebPFrame(file, data, animation.size));
        else if (start.starts_with("EXIF"))
            animation.orientation = exifOrientationIn(readRange(file, data));
        offset = data.end() + data.size % 2;
    }
    return animation;
}

} // namespace ocellus::io
