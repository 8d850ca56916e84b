#pragma once

#include "engine/core/pipeline.h"
#include "engine/measure/measurement_settings.h"

namespace ocellus {

/// As a POSIX shell reads it back unchanged.
std::string shellQuote(const std::string& word);

/// Each so, with spaces between.
std::string shellJoin(std::span<const std::string> words);

/// Whether the setting's text is a path.
bool isFilePath(const Value& value);

/// How a command spells a file's path.
using PathFormatter = std::function<std::string(const std::string& path)>;

/// The `ocellus-cli run` line, for a POSIX shell, up to its outputs. Every setting that differs from its default is
/// given. Corrections are not, since only a workspace can hold them.
std::string commandWithoutOutputs(std::span<const Input> inputs, const Pipeline& pipeline,
                                  const MeasurementSettings& measurementSettings, const PathFormatter& spell);

/// With absolute paths, and an output for the findings; or for the pixels, if the pipeline has no detector.
std::string commandFor(const Input& input, const Pipeline& pipeline,
                       const MeasurementSettings& measurementSettings = {});

} // namespace ocellus
