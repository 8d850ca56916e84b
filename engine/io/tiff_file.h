#pragma once

#include "engine/core/error.h"

#include <tiffio.h>

#include <optional>
#include <string>

namespace ocellus {

/// An open libtiff handle that keeps its last error, where libtiff would print it. For one thread at a time.
class TiffFile {
public:
    /// `mode` is TIFFOpen's.
    TiffFile(const std::string& path, const char* mode);
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* handle() const { return handle_; }

    /// Empty if there has been none.
    const std::string& lastError() const { return lastError_; }

    /// Throws libtiff's last error unless `succeeded`.
    void require(bool succeeded) const;

    /// `Value` must be the very type that libtiff has for the tag.
    template <typename Value>
    std::optional<Value> field(std::uint32_t tag) const
    {
        Value value{};
        return TIFFGetField(handle_, tag, &value) ? std::optional(value) : std::nullopt;
    }

    template <typename... Values>
    void set(std::uint32_t tag, Values... values)
    {
        require(TIFFSetField(handle_, tag, values...) == 1);
    }

private:
    std::string lastError_;
    TIFF* handle_ = nullptr;
};

} // namespace ocellus
