#pragma once

#include "engine/pipeline/pipeline.h"

#include <nlohmann/json.hpp>

// JSON helpers shared by pipeline, workspace and shard files. Internal to this module.

namespace ocellus::document {

using Json = nlohmann::ordered_json;

/// An `indent` of -1 gives a single line.
std::string dump(const Json& json, int indent);

/// A string's content, or any other value as JSON text.
std::string textOf(const Json& json);

/// Errors give the line number.
Json parseJson(std::string_view text);

/// Parses a file that may not fit in memory. Each item of the array `key` is passed to `take` and omitted from the
/// result.
Json parseJsonStreaming(const std::string& path, std::string_view key, const std::function<void(const Json&)>& take);

/// Reads a text file in any encoding that decodeText() handles.
std::string readDocument(const std::string& path);

/// Throws unless the file's "version" is `version` or earlier. `noun` names the kind of file in messages.
void checkVersion(const Json& json, std::string_view noun, std::string_view format, int version);

/// `path` is the JSON file's, to which the paths in settings are relative.
Json stepsToJson(const Pipeline& pipeline, const std::string& path);
Pipeline stepsFromJson(Catalogue catalogue, const Json& steps, const std::string& path);

} // namespace ocellus::document
