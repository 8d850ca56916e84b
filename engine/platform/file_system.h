#pragma once

#include <chrono>
#include <optional>
#include <string>

// What std::filesystem lacks, or does not do on every system. Failures throw FileError.

namespace ocellus::platform {

enum class FolderAccess { Default, OnlyThisUser };

/// Fails if it exists.
void createFolder(const std::string& path, FolderAccess access);

/// Waits until the files in it are on the disk.
void syncFolder(const std::string& path);

/// Replaces a file at `to` in one step.
void renameOver(const std::string& from, const std::string& to);

/// Throws if renameOver() could not replace this file now. On Windows, a spreadsheet that shows a file prevents that.
void checkReplaceable(const std::string& path);

/// `to` stays writable for its owner. A file system without permissions is no failure.
void copyPermissions(const std::string& from, const std::string& to);

/// The absolute path, with the links in its existing part resolved. Does not throw.
std::string realPath(const std::string& path);

/// Since the system's epoch; none if the file is missing. MinGW's last_write_time() has only whole seconds.
std::optional<std::chrono::microseconds> modificationTimeOf(const std::string& path);

/// A token that changes whenever the file is written or replaced. Empty for a folder or a missing file.
std::string changeTokenOf(const std::string& path);

} // namespace ocellus::platform
