#pragma once

#include "engine/platform/file_handle.h"

#include <atomic>
#include <cstdint>
#include <span>

namespace ocellus::platform {

/// Disk space for data that does not fit in memory. It lies in the user's cache, since the temporary folder may be
/// memory itself. Nothing is left of it after a crash. Thread-safe.
class ScratchFile {
public:
    ScratchFile();

    /// Returns the offset of the bytes.
    std::uint64_t append(std::span<const std::byte> bytes);
    void read(std::uint64_t offset, std::span<std::byte> into) const;

private:
    FileHandle handle_;
    std::atomic<std::uint64_t> size_ = 0;
};

} // namespace ocellus::platform
