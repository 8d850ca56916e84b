#pragma once

#include "engine/data/input.h"
#include "engine/document/json_reader.h"

#include <filesystem>

namespace ocellus::document {

/// An absolute path with the symlinks in its folder resolved. If the file itself is a symlink, it keeps its name.
std::filesystem::path resolvedPath(const std::filesystem::path& path);

/// Paths are relative to `folder`, the folder of the JSON file.
Json toJson(const Input& source, const std::filesystem::path& folder);
Input sourceOf(const JsonReader& fields, const std::filesystem::path& folder);

} // namespace ocellus::document
