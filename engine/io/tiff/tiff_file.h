#pragma once

#include "engine/base/error.h"
#include "engine/data/image.h"

#include <tiffio.h>

#include <optional>
#include <span>
#include <string>

namespace ocellus::io {

/// The error for a valid TIFF that uses an unsupported `feature`, such as "16-bit CMYK".
Error unsupportedTiff(std::string_view feature);

/// A raw directory entry.
struct TiffEntry {
    TIFFDataType type = TIFF_NOTYPE;
    std::uint64_t count = 0;
    std::uint64_t value = 0; ///< A single integer, or else the offset of the values
};

/// An open libtiff handle that stores its last error instead of printing it. Not thread-safe.
class TiffFile {
public:
    /// `mode` is TIFFOpen's.
    TiffFile(const std::string& path, const char* mode);
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* handle() const { return handle_; }

    /// Throws libtiff's last error unless `succeeded`, as a FileError if the file is being written. Call it on the
    /// thread that called libtiff.
    void require(bool succeeded) const;

    /// `Value` must be exactly the type that libtiff uses for the tag.
    template <typename Value>
    std::optional<Value> field(std::uint32_t tag) const
    {
        Value value{};
        return TIFFGetField(handle_, tag, &value) ? std::optional(value) : std::nullopt;
    }

    // These three return an empty view if the tag is missing. The view is valid until the current directory changes.

    std::string_view text(std::uint32_t tag) const { return field<const char*>(tag).value_or(""); }

    /// The values of a tag that libtiff does not know, in this machine's byte order.
    std::string_view privateField(std::uint32_t tag) const;
    std::string_view privateText(std::uint32_t tag) const;

    /// Reads the raw entry, for a non-conforming tag that libtiff reads only partly or not at all.
    std::optional<TiffEntry> entry(std::uint32_t tag) const;

    /// Makes the directory at that offset the current one.
    void seek(std::uint64_t directory) const;

    std::uint64_t size() const;

    /// Returns false if the file ends before `into` is full.
    bool readAt(std::uint64_t offset, std::span<std::byte> into) const;

    /// Pads with zeros past the end of the file.
    std::string bytesAt(std::uint64_t offset, std::size_t count) const;
    std::uint64_t numberAt(std::uint64_t offset, int bytes) const;

    void setSampleType(SampleType type);

    template <typename... Values>
    void set(std::uint32_t tag, Values... values)
    {
        require(TIFFSetField(handle_, tag, values...) == 1);
    }

private:
    bool isWritten_;
    std::string lastError_;
    TIFF* handle_ = nullptr;
};

} // namespace ocellus::io
