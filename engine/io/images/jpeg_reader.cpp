#include "engine/io/images/jpeg_reader.h"

#include "engine/io/byte_reader.h"
#include "engine/io/images/still_header.h"
#include "engine/io/images/still_reader.h"

#include <algorithm>

namespace ocellus::io {
namespace {

/// Information from the segments before an image's first scan.
struct JpegHeader {
    Size size;
    bool hasExif = false;
    bool isMpf = false; ///< The images after it are its previews, views or gain maps
};

/// Walks over one image's markers, from just past its start marker.
class JpegScanner {
public:
    explicit JpegScanner(ByteReader& reader) : reader_(reader) {}

    /// None if the file ends first.
    std::optional<JpegHeader> readHeader()
    {
        return skipPastMarker(startOfScan) ? std::optional(header_) : std::nullopt;
    }

    /// False if the file ends first.
    bool skipToEnd() { return skipPastMarker(endOfImage); }

private:
    static constexpr int endOfImage = 0xD9, startOfScan = 0xDA, app1 = 0xE1, app2 = 0xE2;

    bool skipPastMarker(int marker)
    {
        try {
            while (nextSegment() != marker)
                continue;
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    /// Segments are skipped whole, since one may hold a thumbnail with markers of its own.
    int nextSegment()
    {
        reader_.skipPast('\xFF');
        int marker = reader_.next();
        while (marker == 0xFF)
            marker = reader_.next();
        if (!jpegMarkerHasLength(marker))
            return marker;
        constexpr std::size_t neededBytes = 7;
        std::string start{static_cast<char>(reader_.next()), static_cast<char>(reader_.next())};
        const std::size_t length = std::max(bigEndian(start, 0, 2), 2U);
        while (start.size() < std::min(length, neededBytes))
            start += static_cast<char>(reader_.next());
        reader_.skip(length - start.size());
        if (jpegMarkerStartsFrame(marker))
            header_.size = {static_cast<int>(bigEndian(start, 5, 2)), static_cast<int>(bigEndian(start, 3, 2))};
        header_.hasExif |= marker == app1 && start.substr(2, 4) == "Exif";
        header_.isMpf |= marker == app2 && start.substr(2, 3) == "MPF";
        return marker;
    }

    ByteReader& reader_;
    JpegHeader header_;
};

/// Moves past the next start marker, which another marker must follow. False if none begins before `limit`.
bool findJpegStart(ByteReader& reader, std::uint64_t limit)
{
    while (reader.skipPast('\xFF') && reader.position() <= limit) {
        if (reader.peek() != 0xD8)
            continue;
        reader.skip(1);
        if (reader.peek() == 0xFF)
            return true;
    }
    return false;
}

/// Finding an image's end takes a scan of all its bytes, which would make folders slow to open. So a .jpg or .jpeg file
/// is scanned only if it has no EXIF, and is tiny or too large for one image.
bool mayBeMotionJpeg(const std::string& path, std::uint64_t fileSize, const JpegHeader& first)
{
    constexpr std::uint64_t tinyFile = 1 << 16;
    const std::string extension = platform::extensionOf(path);
    if (extension != ".jpg" && extension != ".jpeg")
        return !first.isMpf;
    const std::uint64_t pixels = Shape{first.size.width, first.size.height}.pixels();
    return !first.isMpf && !first.hasExif && (fileSize <= tinyFile || fileSize > pixels);
}

/// Empty unless a second image of the same size closely follows the first.
std::vector<ByteRange> motionJpegFramesIn(const std::string& path)
{
    constexpr std::uint64_t maxPadding = 4096;
    const platform::InputFile file(path);
    ByteReader reader(file, 2);
    const std::optional<JpegHeader> first = JpegScanner(reader).readHeader();
    if (!first || !mayBeMotionJpeg(path, file.size(), *first) || !JpegScanner(reader).skipToEnd())
        return {};
    std::vector<ByteRange> frames{{0, reader.position()}};
    if (!findJpegStart(reader, reader.position() + maxPadding))
        return {};
    ByteReader ahead = reader;
    if (const std::optional<JpegHeader> second = JpegScanner(ahead).readHeader();
        !second || second->size != first->size)
        return {};
    do {
        const std::uint64_t start = reader.position() - 2;
        if (!JpegScanner(reader).skipToEnd())
            throw Error(ErrorKind::File, "the file is cut short");
        frames.push_back({start, reader.position() - start});
    } while (findJpegStart(reader, file.size()));
    return frames;
}

class MotionJpeg : public FrameSource {
public:
    MotionJpeg(std::string path, std::vector<ByteRange> frames) : path_(std::move(path)), frames_(std::move(frames)) {}

    int frameCount() const override { return static_cast<int>(frames_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        return {.image =
                    decodeStill(readRange(platform::InputFile(path_), frames_.at(index)), FileType::Jpeg, allocate)};
    }

private:
    std::string path_;
    std::vector<ByteRange> frames_;
};

} // namespace

std::unique_ptr<FrameSource> openJpeg(const std::string& path)
{
    std::vector<ByteRange> frames = motionJpegFramesIn(path);
    if (frames.empty())
        return openStill(path, FileType::Jpeg);
    return std::make_unique<MotionJpeg>(path, std::move(frames));
}

} // namespace ocellus::io
