#include "engine/io/tiff/tiff_file.h"

#include "engine/platform/file_handle.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <utility>

namespace ocellus::io {
namespace {

/// libtiff has no error codes, so only the message distinguishes an unsupported feature from damage.
bool tellsOfUnsupportedFeature(std::string_view message)
{
    constexpr std::array phrases{"not supported",           "not configured",
                                 "not implemented",         "different values per",
                                 "JPEG data precision",     "Unsupported JPEG process",
                                 "Unsupported bits/",       "Unsupported BitsPerSample",
                                 "Unsupported combination", "Unsupported color conversion"};
    // A damaged fax stream can look like its uncompressed mode.
    return !message.starts_with("Uncompressed data") && std::ranges::any_of(phrases, [&](const char* phrase) {
        return message.find(phrase) != std::string_view::npos;
    });
}

int keepMessage(TIFF* /*file*/, void* lastError, const char* /*module*/, const char* format, va_list arguments)
{
    std::array<char, 256> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    // Keep an unsupported-feature error, since its follow-up errors are less informative.
    if (std::string& kept = *static_cast<std::string*>(lastError); !tellsOfUnsupportedFeature(kept))
        kept = message.data();
    return 1;
}

int dropMessage(TIFF* /*file*/, void* /*unused*/, const char* /*module*/, const char* /*format*/, va_list /*arguments*/)
{
    return 1;
}

std::uint64_t tiffNumberOf(std::string_view bytes, bool isBigEndian)
{
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        number = number << 8U | static_cast<unsigned char>(bytes[isBigEndian ? i : bytes.size() - 1 - i]);
    return number;
}

} // namespace

Error unsupportedTiff(std::string_view feature)
{
    return {ErrorKind::File, "it is a kind of TIFF that Ocellus does not read: {}", feature};
}

TiffFile::TiffFile(const std::string& path, const char* mode) : isWritten_(*mode == 'w')
{
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options)
        throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepMessage, &lastError_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), dropMessage, nullptr);
    handle_ = TIFFOpenExt(path.c_str(), mode, options.get());
    require(handle_ != nullptr);
}

TiffFile::~TiffFile()
{
    TIFFClose(handle_);
}

void TiffFile::require(bool succeeded) const
{
    // libtiff's message for a failed write leaves out the cause, such as a full disk.
    const std::error_code cause(std::exchange(errno, 0), std::generic_category());
    if (succeeded)
        return;
    if (isWritten_)
        throw cause ? platform::FileError(cause) : platform::FileError(cause, lastError_);
    if (tellsOfUnsupportedFeature(lastError_))
        throw unsupportedTiff(lastError_);
    throw Error(ErrorKind::File, "the TIFF is damaged or cut short ({})",
                lastError_.empty() ? "no reason given" : lastError_);
}

std::string_view TiffFile::privateField(std::uint32_t tag) const
{
    const TIFFField* kind = TIFFFindField(handle_, tag, TIFF_ANY);
    std::uint32_t count = 0;
    const char* values = nullptr;
    if (!kind || !TIFFFieldIsAnonymous(kind) || TIFFGetField(handle_, tag, &count, &values) != 1 || !values)
        return {};
    const int valueBytes = TIFFFieldDataType(kind) == TIFF_ASCII ? 1 : TIFFFieldSetGetSize(kind);
    return {values, std::size_t{count} * valueBytes};
}

std::string_view TiffFile::privateText(std::uint32_t tag) const
{
    const std::string_view bytes = privateField(tag);
    return bytes.substr(0, bytes.find('\0'));
}

std::optional<TiffEntry> TiffFile::entry(std::uint32_t tag) const
{
    constexpr std::uint64_t maxEntries = 4096; // libtiff's own limit
    const bool isBig = TIFFIsBigTIFF(handle_);
    const int countBytes = isBig ? 8 : 2;
    const std::size_t word = isBig ? 8 : 4;
    const std::size_t entryBytes = 4 + 2 * word;
    const std::uint64_t start = TIFFCurrentDirOffset(handle_);
    const std::string entries =
        bytesAt(start + countBytes, std::min(numberAt(start, countBytes), maxEntries) * entryBytes);
    for (std::size_t at = 0; at < entries.size(); at += entryBytes) {
        const auto number = [&](std::size_t offset, std::size_t bytes) {
            return tiffNumberOf(std::string_view(entries).substr(at + offset, bytes), TIFFIsBigEndian(handle_));
        };
        if (number(0, 2) != tag || number(2, 2) > TIFF_IFD8)
            continue;
        const auto type = static_cast<TIFFDataType>(number(2, 2));
        const std::uint64_t count = number(4, word);
        const std::size_t valueBytes = count == 1 ? std::min<std::size_t>(TIFFDataWidth(type), word) : word;
        return TiffEntry{type, count, number(4 + word, valueBytes)};
    }
    return std::nullopt;
}

void TiffFile::setSampleType(SampleType type)
{
    set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytesPerSample(type)));
    set(TIFFTAG_SAMPLEFORMAT, withSampleType(type, []<typename Sample>(Sample) {
            if constexpr (std::is_floating_point_v<Sample>)
                return SAMPLEFORMAT_IEEEFP;
            return std::is_signed_v<Sample> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
        }));
}

void TiffFile::seek(std::uint64_t directory) const
{
    require(TIFFSetSubDirectory(handle_, directory) == 1);
}

std::uint64_t TiffFile::size() const
{
    return TIFFGetSizeProc(handle_)(TIFFClientdata(handle_));
}

bool TiffFile::readAt(std::uint64_t offset, std::span<std::byte> into) const
{
    // libtiff seeks before each of its own reads, so moving its file position is harmless.
    thandle_t file = TIFFClientdata(handle_);
    const auto count = static_cast<tmsize_t>(into.size());
    return TIFFGetSeekProc(handle_)(file, offset, SEEK_SET) == offset &&
           TIFFGetReadProc(handle_)(file, into.data(), count) == count;
}

std::string TiffFile::bytesAt(std::uint64_t offset, std::size_t count) const
{
    std::string bytes(count, '\0');
    readAt(offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::uint64_t TiffFile::numberAt(std::uint64_t offset, int bytes) const
{
    return tiffNumberOf(bytesAt(offset, bytes), TIFFIsBigEndian(handle_));
}

} // namespace ocellus::io
