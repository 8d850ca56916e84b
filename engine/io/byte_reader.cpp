#include "engine/io/byte_reader.h"

#include <algorithm>

namespace ocellus::io {

void requireBytes(std::uint64_t end, std::uint64_t size)
{
    if (end > size)
        throw Error(ErrorKind::File, "the file is cut short");
}

std::uint32_t bigEndian(std::string_view bytes, std::size_t at, std::size_t count)
{
    requireBytes(at + count, bytes.size());
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(at, count))
        value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

std::uint32_t littleEndian(std::string_view bytes, std::size_t at, std::size_t count)
{
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < count; ++i)
        value |= bigEndian(bytes, at + i, 1) << (8 * i);
    return value;
}

std::uint32_t unsignedAt(std::string_view bytes, std::size_t at, std::size_t count, std::endian order)
{
    return order == std::endian::big ? bigEndian(bytes, at, count) : littleEndian(bytes, at, count);
}

std::uint64_t unsigned64At(std::string_view bytes, std::size_t at, std::endian order)
{
    const std::uint64_t first = unsignedAt(bytes, at, 4, order);
    const std::uint64_t second = unsignedAt(bytes, at + 4, 4, order);
    return order == std::endian::big ? first << 32U | second : second << 32U | first;
}

double doubleAt(std::string_view bytes, std::size_t at)
{
    return std::bit_cast<double>(unsigned64At(bytes, at));
}

std::string readRange(const platform::InputFile& file, ByteRange range)
{
    requireBytes(range.offset, file.size());
    requireBytes(range.size, file.size() - range.offset);
    std::string bytes(range.size, '\0');
    file.read(range.offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::string_view ByteReader::buffered()
{
    constexpr std::uint64_t bufferSize = 1 << 14;
    if (position_ >= file_.size())
        return {};
    if (position_ >= bufferStart_ + buffer_.size()) {
        buffer_ = readRange(file_, {position_, std::min(bufferSize, file_.size() - position_)});
        bufferStart_ = position_;
    }
    return std::string_view(buffer_).substr(position_ - bufferStart_);
}

std::optional<unsigned char> ByteReader::peek()
{
    const std::string_view rest = buffered();
    return rest.empty() ? std::nullopt : std::optional<unsigned char>(rest.front());
}

unsigned char ByteReader::next()
{
    requireBytes(position_ + 1, file_.size());
    const unsigned char byte = buffered().front();
    ++position_;
    return byte;
}

bool ByteReader::skipPast(char byte)
{
    for (std::string_view rest = buffered(); !rest.empty(); rest = buffered()) {
        if (const std::size_t found = rest.find(byte); found != std::string_view::npos) {
            position_ += found + 1;
            return true;
        }
        position_ += rest.size();
    }
    return false;
}

} // namespace ocellus::io
