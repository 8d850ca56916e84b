#pragma once

#include "engine/base/error.h"

#include <cstdint>
#include <span>
#include <system_error>

namespace ocellus::platform {

/// A system call on a file failed. The message gives the cause but not the file name.
class FileError : public Error {
public:
    /// The common causes have the same words on every system.
    explicit FileError(std::error_code code) : FileError(code, code.default_error_condition().message()) {}
    FileError(std::error_code code, std::string_view cause) : Error(ErrorKind::File, "{}", cause), code_(code) {}

    std::error_code code() const { return code_; }

private:
    std::error_code code_;
};

/// An open file, which child processes do not inherit. Any thread may read and write it. Failures throw FileError.
class FileHandle {
public:
    enum class Mode {
        Read,          ///< Only a regular file
        Create,        ///< Fails if the file exists
        CreateScratch, ///< Likewise, and the system deletes the file, even after a crash
    };

    FileHandle(const std::string& path, Mode mode);
    ~FileHandle();
    FileHandle(const FileHandle&) = delete;
    FileHandle& operator=(const FileHandle&) = delete;

    std::uint64_t size() const;

    /// Fills all of `into`, or throws.
    void read(std::uint64_t offset, std::span<std::byte> into) const;
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;

    /// Waits until all that was written to the file, through any handle, is on the disk.
    void sync() const;

private:
    /// Both return the number of bytes, which may be fewer than were asked for.
    std::size_t readSome(std::uint64_t offset, std::span<std::byte> into) const;
    std::size_t writeSome(std::uint64_t offset, std::span<const std::byte> bytes) const;

    std::intptr_t native_;
};

} // namespace ocellus::platform
