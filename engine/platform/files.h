#pragma once

#include "engine/platform/file_handle.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::platform {

/// Runs `read`, and puts "Cannot read PATH" before the message of whatever it throws.
template <typename Function>
decltype(auto) whileReading(const std::string& path, Function&& read)
{
    try {
        return read();
    } catch (...) {
        throw currentError().withContext(fmt::format("Cannot read \"{}\"", path));
    }
}

/// A regular file, open for random-access reading from any thread. Errors give the cause but not the file name.
class InputFile {
public:
    explicit InputFile(const std::string& path) : handle_(path, FileHandle::Mode::Read), size_(handle_.size()) {}

    std::uint64_t size() const { return size_; }

    /// Fills all of `into`, or throws.
    void read(std::uint64_t offset, std::span<std::byte> into) const { handle_.read(offset, into); }

    /// The first `count` bytes, or all if there are fewer.
    std::string head(std::size_t count) const;

    /// Throws if the file is larger than `limit` bytes.
    std::string all(std::size_t limit) const;

private:
    FileHandle handle_;
    std::uint64_t size_;
};

/// An atomically written file: data goes to a temporary file, which commit() renames. Until then an existing file of
/// that name is untouched. Without commit(), the temporary file is removed.
class StagedFile {
public:
    /// A folder is filled through stagingPath(). It replaces an existing folder with all its contents.
    enum class Kind { File, Folder };

    explicit StagedFile(std::string path, Kind kind = Kind::File);
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;

    const std::string& path() const { return path_; }

    /// The temporary file, for libraries that open files themselves.
    const std::string& stagingPath() const { return stagingPath_; }

    void append(std::span<const std::byte> bytes);
    void append(std::string_view text) { append(std::as_bytes(std::span(text))); }

    /// Overwrites bytes that were written earlier, for a header that is not known until the end.
    void overwrite(std::uint64_t offset, std::string_view text);

    /// Flushes everything to disk, so that commit() cannot run out of space.
    void close();

    void commit();

    /// "Cannot write PATH: cause".
    Error failure(std::string_view cause) const;

private:
    void flush();
    void replaceFolder();

    /// Runs `action`, and turns its FileError into failure().
    void whileWriting(const auto& action);

    std::string path_;
    Kind kind_;
    std::string target_;
    std::string stagingPath_;
    std::optional<FileHandle> handle_;
    std::uint64_t size_ = 0; ///< Without `buffer_`
    std::vector<std::byte> buffer_;
    bool isClosed_ = false;
};

/// A new folder that only this user can open. The destructor removes it with its contents.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::string& path() const { return path_; }
    std::string pathOf(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

private:
    std::string path_;
};

/// In lower case and with its dot, as in ".tif".
std::string extensionOf(const std::string& path);

/// The file's name without its folder or its extension.
std::string stemOf(const std::string& path);

/// The modification time and size. Changes when the file is modified, created or deleted.
std::string fileStampOf(const std::string& path);

/// In lower case on a system that ignores the case of file names, and otherwise unchanged.
std::string comparablePath(const std::string& path);

/// Random hexadecimal digits, for a name that no other process is using.
std::string randomName();

} // namespace ocellus::platform
