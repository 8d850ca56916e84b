#pragma once

#include "engine/pipeline/pipeline.h"

// The "ocellus-pipeline" file. Paths in it are relative to the file, so a folder of them can be moved.

namespace ocellus::document {

/// As one line of JSON, for a file at `path`. Every setting that has an effect is written, defaults too, so that the
/// file means the same if a default changes.
std::string formatPipeline(const Pipeline& pipeline, const std::string& path);

/// Reads the JSON of a file at `path`. Errors give the line or the step.
Pipeline parsePipeline(Catalogue catalogue, std::string_view text, const std::string& path);

Pipeline loadPipeline(Catalogue catalogue, const std::string& path);
void savePipeline(const Pipeline& pipeline, const std::string& path);

/// The pipeline that a command line gives: either the --pipeline file or the arguments of each --step.
Pipeline pipelineFromArguments(Catalogue catalogue, std::span<const std::vector<std::string>> steps,
                               const std::string& path);

} // namespace ocellus::document
