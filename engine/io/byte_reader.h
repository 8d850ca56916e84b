#pragma once

#include "engine/platform/files.h"

#include <bit>
#include <optional>

namespace ocellus::io {

/// Throws "the file is cut short" if `end` lies past `size`.
void requireBytes(std::uint64_t end, std::uint64_t size);

/// Reads an unsigned integer of `count` bytes (at most 4) at offset `at`. Throws if it runs past the end.
std::uint32_t bigEndian(std::string_view bytes, std::size_t at, std::size_t count);
std::uint32_t littleEndian(std::string_view bytes, std::size_t at, std::size_t count);
std::uint32_t unsignedAt(std::string_view bytes, std::size_t at, std::size_t count, std::endian order);
std::uint64_t unsigned64At(std::string_view bytes, std::size_t at, std::endian order = std::endian::little);

/// A little-endian double.
double doubleAt(std::string_view bytes, std::size_t at);

/// A range of bytes in a file.
struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    std::uint64_t end() const { return offset + size; }
};

/// Checks the range against the file's size before allocating.
std::string readRange(const platform::InputFile& file, ByteRange range);

/// Reads a file byte by byte through a buffer, for formats that must be scanned.
class ByteReader {
public:
    explicit ByteReader(const platform::InputFile& file, std::uint64_t position = 0) : file_(file), position_(position)
    {
    }

    std::uint64_t position() const { return position_; }
    void skip(std::uint64_t count) { position_ += count; }

    /// The next byte, without moving past it. None at the end.
    std::optional<unsigned char> peek();

    /// Throws at the end.
    unsigned char next();

    /// Moves just past the next occurrence of `byte`. False if there is none.
    bool skipPast(char byte);

private:
    /// The buffered bytes from the current position on. Empty only at the end of the file.
    std::string_view buffered();

    const platform::InputFile& file_;
    std::uint64_t position_;
    std::uint64_t bufferStart_ = 0;
    std::string buffer_;
};

} // namespace ocellus::io
