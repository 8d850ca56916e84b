#pragma once

#include "engine/data/input.h"
#include "engine/document/json_reader.h"

namespace ocellus::document {

/// An absolute path with the symlinks in its folder resolved. If the file itself is a symlink, it keeps its name.
std::string resolvedPath(const std::string& path);

/// Paths are relative to `folder`, the folder of the JSON file.
Json toJson(const Input& source, const std::string& folder);
Input sourceOf(const JsonReader& fields, const std::string& folder);

} // namespace ocellus::document
