#pragma once

#include "engine/core/pipeline.h"

#include <nlohmann/json.hpp>

// What the files of pipelines, workspaces and parts share. Only this module includes it.

namespace ocellus {

using Json = nlohmann::ordered_json;

/// With -1, on one line.
std::string dump(const Json& json, int indent);

/// A string's content, and anything else as it is written.
std::string textOf(const Json& json);

/// Errors give the line.
Json parseJson(std::string_view text);

/// For a file that may be too large to hold. Each item of its list `key` goes to `take`, and is left out of the result.
Json parseJsonStreaming(const std::string& path, std::string_view key, const std::function<void(const Json&)>& take);

/// A text file's content, however it was saved.
std::string readDocument(const std::string& path);

/// Throws unless the file's "version" is this one or an earlier. `noun` is what people call such a file.
void checkVersion(const Json& json, std::string_view noun, std::string_view format, int version);

/// `path` is that of the file which holds them.
Json stepsToJson(const Pipeline& pipeline, const std::string& path);
Pipeline stepsFromJson(Catalogue catalogue, const Json& steps, const std::string& path);

} // namespace ocellus
