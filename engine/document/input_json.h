#pragma once

#include "engine/core/input.h"
#include "engine/document/json_reader.h"

#include <filesystem>

namespace ocellus {

/// With the links in its folder followed. A source that is itself a link keeps its own name.
std::filesystem::path settled(const std::filesystem::path& path);

/// `folder` is that of the file which holds it.
Json toJson(const Input& source, const std::filesystem::path& folder);
Input sourceOf(const JsonReader& fields, const std::filesystem::path& folder);

} // namespace ocellus
