#include "engine/io/video/cine_reader.h"

#include "engine/io/byte_reader.h"
#include "engine/io/orientation.h"
#include "engine/io/video/frame_times.h"
#include "engine/io/video/sensor_image.h"

#include <cmath>
#include <limits>

// Names in comments are those of Vision Research's structures: CINEFILEHEADER, BITMAPINFOHEADER and SETUP.

namespace ocellus::io {
namespace {

/// SETUP has grown over the years, and the fields that an older file lacks read as 0.
class CineSetup {
public:
    enum class Field { FlipH = 756, FlipV = 760, FrameRate = 768, Cfa = 808, Rotate = 884 };

    CineSetup(const platform::InputFile& file, std::uint64_t offset)
    {
        const std::string start = readRange(file, {offset, 144});
        if (start.substr(140, 2) != "ST")
            throw Error(ErrorKind::File, "its Phantom camera setup is damaged");
        range_ = {offset, littleEndian(start, 142, 2)};
        bytes_ = readRange(file, range_);
    }

    std::uint64_t end() const { return range_.end(); }

    std::uint32_t operator[](Field field) const
    {
        const auto at = static_cast<std::size_t>(field);
        return at + 4 <= bytes_.size() ? littleEndian(bytes_, at, 4) : 0;
    }

    std::optional<double> frameRate() const
    {
        const std::uint32_t rate = (*this)[Field::FrameRate];
        return rate > 0 ? std::optional<double>(rate) : std::nullopt;
    }

    /// The file specifies flips first, then a counterclockwise rotation in degrees.
    Orientation orientation() const
    {
        const bool flipsX = (*this)[Field::FlipH] != 0;
        const bool flipsY = (*this)[Field::FlipV] != 0;
        switch (static_cast<std::int32_t>((*this)[Field::Rotate])) {
        case 90:
            return {true, flipsY, !flipsX};
        case -90:
            return {true, !flipsY, flipsX};
        default:
            return {false, flipsX, flipsY};
        }
    }

private:
    ByteRange range_;
    std::string bytes_;
};

Error unsupportedCine(std::string_view what)
{
    return {ErrorKind::File,
            "it is a Phantom .cine file with {}, which Ocellus does not read. Save it from the camera's "
            "software as an uncompressed, interpolated .cine or as TIFF",
            what};
}

SensorColours cineMosaicOf(const CineSetup& setup)
{
    // The high byte describes the heads of a multi-head camera.
    switch (const std::uint32_t pattern = setup[CineSetup::Field::Cfa] & 0xFFFFFF) {
    case 0:
        return SensorColours::Grey;
    case 3:
        return SensorColours::BayerGbrg;
    case 4:
        return SensorColours::BayerRggb;
    default:
        throw unsupportedCine(fmt::format("colour filter array {}", pattern));
    }
}

SensorLayout cineLayoutOf(std::string_view bitmap, std::uint32_t compression, const CineSetup& setup)
{
    constexpr std::uint32_t uninterpolated = 2;
    constexpr std::uint32_t packed10 = 256;
    constexpr std::uint32_t packed12 = 1024;
    if (compression != 0 && compression != uninterpolated)
        throw unsupportedCine("JPEG compression");
    const std::uint32_t bitCount = littleEndian(bitmap, 14, 2);
    const std::uint32_t packing = littleEndian(bitmap, 16, 4); // biCompression
    SensorLayout layout{checkedShape(littleEndian(bitmap, 4, 4), littleEndian(bitmap, 8, 4), 1).size()};
    if (compression == uninterpolated)
        layout.colours = cineMosaicOf(setup);
    if (packing == packed10 || packing == packed12) {
        layout.bits = packing == packed10 ? 10 : 12;
        return layout;
    }
    if (packing != 0 || (bitCount != 8 && bitCount != 16 && bitCount != 24 && bitCount != 48))
        throw unsupportedCine(fmt::format("{} bits per pixel in packing {}", bitCount, packing));
    if (bitCount > 16)
        layout.colours = SensorColours::Bgr;
    layout.bits = static_cast<int>(bitCount) / layout.channels();
    layout.isBottomUp = true; // Only packed frames are top-down.
    return layout;
}

/// Reads the tagged blocks between SETUP and the frame table. Empty unless they have a time for every frame.
std::vector<double> cineTimesIn(const platform::InputFile& file, std::uint64_t begin, std::uint64_t end,
                                std::uint64_t count)
{
    constexpr std::uint32_t timeBlock = 1002;
    constexpr std::uint64_t headerSize = 8;
    std::vector<double> seconds;
    for (std::uint64_t block = begin; block + headerSize <= end && seconds.empty();) {
        const std::string header = readRange(file, {block, headerSize});
        const std::uint64_t size = littleEndian(header, 0, 4);
        if (size < headerSize)
            break;
        if (littleEndian(header, 4, 2) == timeBlock && size >= headerSize + 8 * count) {
            // A time is in seconds, with 32 bits of fraction.
            const std::string times = readRange(file, {block + headerSize, 8 * count});
            for (std::size_t at = 0; at < times.size(); at += 8) {
                const auto since = static_cast<std::int64_t>(unsigned64At(times, at) - unsigned64At(times, 0));
                seconds.push_back(std::ldexp(since, -32));
            }
        }
        block += size;
    }
    return seconds;
}

class CineFile : public FrameSource {
public:
    explicit CineFile(std::string path) : path_(std::move(path))
    {
        constexpr double clockResolution = 1e-6;
        const platform::InputFile file(path_);
        const std::string header = readRange(file, {0, 44});
        const std::uint64_t count = littleEndian(header, 20, 4);
        if (count == 0 || count > std::numeric_limits<int>::max())
            throw Error(ErrorKind::File, "it claims {} frames", count);
        const CineSetup setup(file, littleEndian(header, 28, 4));
        layout_ = cineLayoutOf(readRange(file, {littleEndian(header, 24, 4), 40}), littleEndian(header, 4, 2), setup);
        orientation_ = setup.orientation();
        const std::uint64_t offsetSize = littleEndian(header, 6, 2) == 0 ? 4 : 8; // By Version
        table_ = {littleEndian(header, 32, 4), offsetSize};
        pixelsOf(file, count - 1); // Throws if the file is truncated.

        std::vector<double> seconds = cineTimesIn(file, setup.end(), table_.offset, count);
        times_ = seconds.empty() ? FrameTimes(count, setup.frameRate())
                                 : FrameTimes({std::move(seconds), clockResolution, setup.frameRate()});
    }

    int frameCount() const override { return times_.count(); }
    std::optional<double> frameRate() const override { return times_.rate(); }

    Frame read(int index, const Allocator& allocate) override
    {
        const platform::InputFile file(path_);
        const Image stored = sensorImageOf(readRange(file, pixelsOf(file, index)), layout_, allocate);
        return times_.frameOf(applyOrientation(stored, orientation_, allocate), index);
    }

private:
    /// A frame starts with an annotation, whose first field is its own size and whose last is that of the pixels.
    ByteRange pixelsOf(const platform::InputFile& file, std::uint64_t index) const
    {
        const std::string entry = readRange(file, {table_.offset + index * table_.size, table_.size});
        const std::uint64_t start = table_.size == 4 ? littleEndian(entry, 0, 4) : unsigned64At(entry, 0);
        const std::uint64_t annotation = littleEndian(readRange(file, {start, 4}), 0, 4);
        const std::uint64_t size =
            annotation < 8 ? 0 : littleEndian(readRange(file, {start + annotation - 4, 4}), 0, 4);
        if (size < layout_.frameBytes())
            throw Error(ErrorKind::File, "frame {} is damaged", index);
        requireBytes(start + annotation + size, file.size());
        return {start + annotation, size};
    }

    std::string path_;
    SensorLayout layout_;
    Orientation orientation_;
    ByteRange table_; ///< The first entry in the table of the frames' offsets
    FrameTimes times_;
};

} // namespace

std::unique_ptr<FrameSource> openCine(const std::string& path)
{
    return std::make_unique<CineFile>(path);
}

} // namespace ocellus::io
