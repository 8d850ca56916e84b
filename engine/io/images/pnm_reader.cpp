#include "engine/io/images/pnm_reader.h"

#include "engine/data/opencv_view.h"
#include "engine/io/alpha.h"
#include "engine/io/byte_reader.h"
#include "engine/io/file_type.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <bit>
#include <charconv>

// Follows Netpbm's pbm(5), pgm(5), ppm(5), pam(5) and pfm(5). OpenCV would rescale values and read only one image per
// file.

namespace ocellus::io {
namespace {

struct PnmHeader {
    enum class Encoding { TextBits, Text, Bits, Binary, Float };

    Encoding encoding = Encoding::Binary;
    Shape shape; ///< Its channels include alpha
    std::uint32_t maxValue = 1;
    std::endian order = std::endian::big;
    std::uint64_t offset = 0; ///< Of the samples

    bool isText() const { return encoding == Encoding::TextBits || encoding == Encoding::Text; }

    SampleType type() const
    {
        if (encoding == Encoding::Float)
            return SampleType::Float32;
        return maxValue > 255 ? SampleType::UInt16 : SampleType::UInt8;
    }

    /// For text encodings, this is a lower bound.
    std::uint64_t byteCount() const
    {
        if (encoding == Encoding::Bits)
            return (std::uint64_t{7} + shape.width) / 8 * shape.height;
        return shape.samples() * (isText() ? 1 : bytesPerSample(type()));
    }
};

bool isPnmSpace(unsigned char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// A comment runs from '#' to the end of its line.
void skipPnmComment(ByteReader& reader)
{
    while (reader.peek().value_or('\n') != '\n' && reader.peek() != '\r')
        reader.skip(1);
}

void skipPnmSpace(ByteReader& reader)
{
    for (auto byte = reader.peek(); byte && (isPnmSpace(*byte) || *byte == '#'); byte = reader.peek()) {
        if (*byte == '#')
            skipPnmComment(reader);
        else
            reader.skip(1);
    }
}

std::string pnmWord(ByteReader& reader)
{
    constexpr std::size_t maxLength = 64;
    skipPnmSpace(reader);
    std::string word(1, static_cast<char>(reader.next()));
    for (auto byte = reader.peek(); byte && !isPnmSpace(*byte) && *byte != '#'; byte = reader.peek()) {
        if (word.size() == maxLength)
            throw Error(ErrorKind::File, "it is damaged at byte {}", reader.position());
        word += static_cast<char>(reader.next());
    }
    return word;
}

template <typename Number = std::uint32_t>
Number pnmNumber(ByteReader& reader)
{
    const std::string word = pnmWord(reader);
    Number number{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size())
        throw Error(ErrorKind::File, "it is damaged: there is no valid number before byte {}", reader.position());
    return number;
}

PnmHeader readPamHeader(ByteReader& reader)
{
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 0;
    std::uint32_t maxValue = 0;
    for (std::string key = pnmWord(reader); key != "ENDHDR"; key = pnmWord(reader)) {
        if (key == "WIDTH")
            width = pnmNumber(reader);
        else if (key == "HEIGHT")
            height = pnmNumber(reader);
        else if (key == "DEPTH")
            depth = pnmNumber(reader);
        else if (key == "MAXVAL")
            maxValue = pnmNumber(reader);
        else
            skipPnmComment(reader);
    }
    if (depth < 1 || depth > 4)
        throw Error(ErrorKind::File, "it is a PAM file with {} channels, and Ocellus reads only grey and RGB", depth);
    return {.shape = checkedShape(width, height, static_cast<int>(depth)), .maxValue = maxValue};
}

/// For every magic number but PAM's.
PnmHeader readPlainPnmHeader(ByteReader& reader, char kind)
{
    using enum PnmHeader::Encoding;
    const std::uint32_t width = pnmNumber(reader);
    const std::uint32_t height = pnmNumber(reader);
    const Shape shape = checkedShape(width, height, kind == '3' || kind == '6' || kind == 'F' ? 3 : 1);
    if (kind == '1' || kind == '4')
        return {kind == '1' ? TextBits : Bits, shape};
    if (kind == 'f' || kind == 'F')
        return {Float, shape, 1, pnmNumber<double>(reader) < 0 ? std::endian::little : std::endian::big};
    return {kind < '4' ? Text : Binary, shape, pnmNumber(reader)};
}

PnmHeader readPnmHeader(ByteReader& reader, std::uint64_t fileSize)
{
    reader.skip(1);
    const auto kind = static_cast<char>(reader.next());
    PnmHeader header = kind == '7' ? readPamHeader(reader) : readPlainPnmHeader(reader, kind);
    if (header.maxValue < 1 || header.maxValue > 65535)
        throw Error(ErrorKind::File, "its largest value is given as {}, and must be from 1 to 65535", header.maxValue);
    if (reader.peek() == '#')
        skipPnmComment(reader);
    // One byte of white space ends the header. Only the file's size can tell that a writer used CR LF.
    if (reader.next() == '\r' && reader.peek() == '\n' && reader.position() + 1 + header.byteCount() == fileSize)
        reader.skip(1);
    header.offset = reader.position();
    requireBytes(header.offset + header.byteCount(), fileSize);
    return header;
}

/// In a bitmap 1 is black, so it is read as 0.
std::uint32_t nextPnmTextSample(ByteReader& reader, const PnmHeader& header)
{
    if (header.encoding == PnmHeader::Encoding::Text) {
        const std::uint32_t value = pnmNumber(reader);
        if (value > (header.type() == SampleType::UInt8 ? 255U : 65535U))
            throw Error(ErrorKind::File, "it holds {}, though its largest value is given as {}", value,
                        header.maxValue);
        return value;
    }
    skipPnmSpace(reader);
    const unsigned char digit = reader.next();
    if (digit != '0' && digit != '1')
        throw Error(ErrorKind::File, "it is damaged at byte {}", reader.position());
    return digit == '0' ? 1 : 0;
}

void readPnmBits(const platform::InputFile& file, const PnmHeader& header, std::span<std::uint8_t> samples)
{
    const std::string bytes = readRange(file, {header.offset, header.byteCount()});
    const auto width = static_cast<std::size_t>(header.shape.width);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::size_t x = i % width;
        samples[i] = ~bytes[i / width * ((width + 7) / 8) + x / 8] >> (7 - x % 8) & 1;
    }
}

Image readPnmSamples(const platform::InputFile& file, const PnmHeader& header, const Allocator& allocate)
{
    Image image(header.shape, header.type(), allocate);
    if (header.encoding == PnmHeader::Encoding::Bits) {
        readPnmBits(file, header, image.samples<std::uint8_t>());
        return image;
    }
    withSampleType(image.type(), [&]<typename Sample>(Sample) {
        if (header.isText()) {
            ByteReader reader(file, header.offset);
            std::ranges::generate(image.samples<Sample>(),
                                  [&] { return static_cast<Sample>(nextPnmTextSample(reader, header)); });
            return;
        }
        const std::span<std::byte> bytes = image.bytes();
        file.read(header.offset, bytes);
        for (std::size_t at = 0; header.order != std::endian::native && at < bytes.size(); at += sizeof(Sample))
            std::ranges::reverse(bytes.subspan(at, sizeof(Sample)));
    });
    if (header.encoding == PnmHeader::Encoding::Float)
        cv::flip(asMat(image), asMat(image), 0);
    return image;
}

class PnmFile : public FrameSource {
public:
    explicit PnmFile(std::string path) : path_(std::move(path))
    {
        const platform::InputFile file(path_);
        ByteReader reader(file);
        do {
            const PnmHeader& header = images_.emplace_back(readPnmHeader(reader, file.size()));
            for (std::size_t i = 0; header.isText() && i < header.shape.samples(); ++i)
                nextPnmTextSample(reader, header);
            reader.skip(header.isText() ? 0 : header.byteCount());
            skipPnmSpace(reader);
        } while (startsImage(file, reader.position()));
    }

    int frameCount() const override { return static_cast<int>(images_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        const PnmHeader& header = images_.at(index);
        const Image stored = readPnmSamples(platform::InputFile(path_), header, allocate);
        if (header.shape.channels % 2 == 1)
            return {.image = stored};
        std::vector<cv::Mat> planes;
        cv::split(asMat(stored), planes);
        const cv::Mat alpha =
            planes.back() * ((stored.type() == SampleType::UInt8 ? 255.0 : 65535.0) / header.maxValue);
        planes.pop_back();
        cv::Mat colour;
        cv::merge(planes, colour);
        return {.image = fromMat(removeAlpha(colour, alpha), allocate)};
    }

private:
    static bool startsImage(const platform::InputFile& file, std::uint64_t offset)
    {
        return hasPnmMagic(readRange(file, {offset, std::min<std::uint64_t>(3, file.size() - offset)}));
    }

    std::string path_;
    std::vector<PnmHeader> images_;
};

} // namespace

std::unique_ptr<FrameSource> openPnm(const std::string& path)
{
    return std::make_unique<PnmFile>(path);
}

} // namespace ocellus::io
