#pragma once

#include "engine/platform/file_handle.h"

#include <optional>
#include <string>

namespace ocellus::platform {

/// A file that a library writes in place, so that what was written outlives the program. Unlike a StagedFile it has its
/// final name from the start, and so it never replaces another. Errors give the cause but not the file name.
class NewFile {
public:
    /// Creates it empty. Throws if it exists.
    explicit NewFile(std::string path);

    /// Removes the file if it is still empty.
    ~NewFile();
    NewFile(const NewFile&) = delete;
    NewFile& operator=(const NewFile&) = delete;

    const std::string& path() const { return path_; }

    /// Waits until all that was written to the file is on the disk.
    void sync() const { handle_->sync(); }

private:
    std::string path_;
    std::optional<FileHandle> handle_;
};

} // namespace ocellus::platform
