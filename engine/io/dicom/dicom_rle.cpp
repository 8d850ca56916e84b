#include "engine/io/dicom/dicom_rle.h"

#include "engine/io/byte_reader.h"

namespace ocellus::io {
namespace {

/// Expands the PackBits data at `at` to at least `size` bytes.
std::string unpackBits(std::string_view data, std::size_t at, std::size_t size)
{
    constexpr std::size_t noOperation = 128;
    std::string plain;
    while (plain.size() < size) {
        const std::size_t code = littleEndian(data, at++, 1);
        if (code < noOperation) {
            requireBytes(at + code + 1, data.size());
            plain += data.substr(at, code + 1);
            at += code + 1;
        } else if (code > noOperation) {
            plain.append(257 - code, static_cast<char>(littleEndian(data, at++, 1)));
        }
    }
    return plain;
}

} // namespace

std::string decodeDicomRle(std::string_view frame, std::size_t pixels, std::size_t samples, std::size_t sampleBytes)
{
    // A segment holds one byte of each pixel, and a sample's high byte comes first. The header lists their offsets.
    const std::size_t segments = samples * sampleBytes;
    if (littleEndian(frame, 0, 4) != segments)
        throw Error(ErrorKind::File, "its DICOM RLE data is damaged");
    std::string bytes(pixels * segments, '\0');
    for (std::size_t segment = 0; segment < segments; ++segment) {
        const std::string plane = unpackBits(frame, littleEndian(frame, 4 * (segment + 1), 4), pixels);
        const std::size_t offset = (segment / sampleBytes + 1) * sampleBytes - 1 - segment % sampleBytes;
        for (std::size_t pixel = 0; pixel < pixels; ++pixel)
            bytes[pixel * segments + offset] = plane[pixel];
    }
    return bytes;
}

} // namespace ocellus::io
