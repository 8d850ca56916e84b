#include "engine/io/video/ser_reader.h"

#include "engine/io/byte_reader.h"
#include "engine/io/video/frame_times.h"
#include "engine/io/video/sensor_image.h"

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <limits>

// Follows "SER format description version 3", by Heiko Wilkens and Grischa Hahn.

namespace ocellus::io {
namespace {

constexpr std::uint64_t serHeaderSize = 178;

SensorColours serColoursOf(std::uint32_t colourId)
{
    switch (colourId) {
    case 0:
        return SensorColours::Grey;
    case 8:
        return SensorColours::BayerRggb;
    case 9:
        return SensorColours::BayerGrbg;
    case 10:
        return SensorColours::BayerGbrg;
    case 11:
        return SensorColours::BayerBggr;
    case 100:
        return SensorColours::Rgb;
    case 101:
        return SensorColours::Bgr;
    default:
        throw Error(ErrorKind::File,
                    "it is a SER file with colour mode {}, and Ocellus reads only grey, RGB and Bayer ones. Convert it "
                    "to RGB first",
                    colourId);
    }
}

/// Statistics of 16-bit samples when read in a given byte order.
struct SampleSummary {
    std::uint32_t max = 0;
    std::uint64_t roughness = 0; ///< The sum of the differences between nearby samples
    std::size_t levels = 0;      ///< How many different values there are

    SampleSummary(std::string_view bytes, std::endian order)
    {
        // Bytes to the next sample of the same colour, in both RGB and Bayer data.
        constexpr std::size_t sameColour = 12;
        std::bitset<1 << 16> seen;
        for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
            const std::uint32_t value = unsignedAt(bytes, at, 2, order);
            seen.set(value);
            max = std::max(max, value);
            if (at >= sameColour)
                roughness += std::abs(std::int64_t{value} - unsignedAt(bytes, at - sameColour, 2, order));
        }
        levels = seen.count();
    }
};

/// Most programs write 0 for little-endian, but the specification says 1, and some follow it. So the samples decide
/// where they can: in the wrong order they exceed the stated depth, or look like noise.
std::endian serByteOrderOf(std::string_view samples, std::uint32_t depth, std::uint32_t flag)
{
    constexpr std::uint64_t clearRatio = 4;
    constexpr std::size_t minLevels = 5;
    const SampleSummary little(samples, std::endian::little);
    const SampleSummary big(samples, std::endian::big);
    if (const bool littleFits = little.max >> depth == 0; littleFits != (big.max >> depth == 0))
        return littleFits ? std::endian::little : std::endian::big;
    // If one byte is always 0, these may be small counts or 8-bit ones shifted up.
    const auto [smooth, rough] = std::minmax(little.roughness, big.roughness);
    if (std::min(little.max, big.max) > 255 && little.levels >= minLevels && rough > clearRatio * smooth)
        return smooth == little.roughness ? std::endian::little : std::endian::big;
    return flag == 0 ? std::endian::little : std::endian::big;
}

FrameTimes serTimesOf(const platform::InputFile& file, std::uint64_t trailer, std::uint64_t count)
{
    constexpr double ticksPerSecond = 1e7;
    constexpr std::uint64_t tickMask = (std::uint64_t{1} << 62) - 1; // .NET keeps the time zone in the top two bits.
    if (trailer == file.size())
        return {count, std::nullopt};
    const std::string stamps = readRange(file, {trailer, 8 * count});
    const auto ticksAt = [&](std::size_t i) {
        return static_cast<std::int64_t>(unsigned64At(stamps, 8 * i) & tickMask);
    };
    std::vector<double> seconds(count);
    for (std::size_t i = 0; i < count; ++i)
        seconds[i] = static_cast<double>(ticksAt(i) - ticksAt(0)) / ticksPerSecond;
    return FrameTimes({std::move(seconds), 1 / ticksPerSecond});
}

class SerFile : public FrameSource {
public:
    explicit SerFile(std::string path) : path_(std::move(path))
    {
        const platform::InputFile file(path_);
        const std::string header = readRange(file, {0, serHeaderSize});
        const std::uint32_t depth = littleEndian(header, 34, 4);
        const std::uint64_t count = littleEndian(header, 38, 4);
        if (depth < 1 || depth > 16 || count == 0 || count > std::numeric_limits<int>::max())
            throw Error(ErrorKind::File, "its SER header claims {} frames of {} bits", count, depth);
        layout_ = {checkedShape(littleEndian(header, 26, 4), littleEndian(header, 30, 4), 1).size(),
                   serColoursOf(littleEndian(header, 18, 4)), depth > 8 ? 16 : 8};
        const std::uint64_t trailer = rangeOf(count).offset;
        requireBytes(trailer, file.size());
        times_ = serTimesOf(file, trailer, count);

        if (depth > 8) {
            constexpr std::uint64_t maxSampleBytes = 1 << 19;
            const ByteRange frame = rangeOf(count / 2);
            const std::uint64_t size = std::min(frame.size, maxSampleBytes);
            const std::string middle = readRange(file, {frame.offset + (frame.size - size) / 4 * 2, size});
            layout_.order = serByteOrderOf(middle, depth, littleEndian(header, 22, 4));
        }
    }

    int frameCount() const override { return times_.count(); }
    std::optional<double> frameRate() const override { return times_.rate(); }

    Frame read(int index, const Allocator& allocate) override
    {
        return times_.frameOf(sensorImageOf(readRange(platform::InputFile(path_), rangeOf(index)), layout_, allocate),
                              index);
    }

private:
    ByteRange rangeOf(std::uint64_t index) const
    {
        return {serHeaderSize + index * layout_.frameBytes(), layout_.frameBytes()};
    }

    std::string path_;
    SensorLayout layout_;
    FrameTimes times_;
};

} // namespace

std::unique_ptr<FrameSource> openSer(const std::string& path)
{
    return std::make_unique<SerFile>(path);
}

} // namespace ocellus::io
