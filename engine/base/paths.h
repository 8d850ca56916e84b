#pragma once

#include <filesystem>
#include <string>

// Paths are kept as UTF-8 strings. On Windows these functions take either slash and return forward ones, so that saved
// files read the same on every system. Use them instead of std::filesystem::path's own, which in MinGW lose the start
// of a network path such as //server/share.

namespace ocellus::inline base {

std::string pathText(const std::filesystem::path& path);

/// Empty if the path ends in a slash.
std::string fileNameOf(const std::string& path);

/// The path without its file name. Empty if it is only a name.
std::string folderOf(const std::string& path);

/// A root keeps its slash.
std::string withoutTrailingSlash(const std::string& path);

/// `path` as seen from `folder`. An absolute `path` is returned as it is.
std::string joinPath(const std::string& folder, const std::string& path);

/// The reverse of joinPath(), by the names alone. Returns `path` if it is on another drive or network share.
std::string relativePath(const std::string& path, const std::string& folder);

/// Removes "." and "name/..", without following links.
std::string normalPath(const std::string& path);

/// The empty path is the working folder.
std::string absolutePath(const std::string& path);

std::string normalAbsolutePath(const std::string& path);

} // namespace ocellus::inline base
