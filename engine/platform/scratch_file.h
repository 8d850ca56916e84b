#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace ocellus::platform {

/// Disk space for data that does not fit in memory. It lies in the user's cache, since the temporary folder may be
/// memory itself. It has no name, so nothing is left after a crash. Thread-safe.
class ScratchFile {
public:
    ScratchFile();
    ~ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;

    /// Returns the offset of the bytes.
    std::uint64_t append(std::span<const std::byte> bytes);
    void read(std::uint64_t offset, std::span<std::byte> into) const;

private:
    int descriptor_;
    std::atomic<std::uint64_t> size_ = 0;
};

} // namespace ocellus::platform
