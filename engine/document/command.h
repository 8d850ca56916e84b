#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::document {

/// The enabled steps, with their references to earlier steps renumbered.
Pipeline enabledStepsOf(const Pipeline& pipeline);

/// Gives the ruler's calibration as the pixel size, if commandHasCalibrations().
analysis::MeasurementSettings withCalibrationAsPixelSize(analysis::MeasurementSettings measurementSettings,
                                                         std::span<const Input> inputs);

/// Quotes one argument for a POSIX shell.
std::string shellQuote(const std::string& word);

/// Quotes each argument and joins them with spaces.
std::string shellJoin(std::span<const std::string> words);

/// Whether the setting's value is a path.
bool isFilePath(const Value& value);

/// Formats a file's path for use in a command.
using PathFormatter = std::function<std::string(const std::string& path)>;

/// The `ocellus-cli run` command for a POSIX shell, without output options. It includes every non-default setting, but
/// not manual corrections, which only a workspace can hold.
std::string commandWithoutOutputs(std::span<const Input> inputs, const Pipeline& pipeline,
                                  const analysis::MeasurementSettings& measurementSettings,
                                  const PathFormatter& formatPath);

/// The full command, with absolute paths. It writes the detections, or the pixels if the pipeline has no detector.
std::string commandFor(const Input& input, const Pipeline& pipeline,
                       const analysis::MeasurementSettings& measurementSettings = {});

/// Whether the command can state the rulers' pixel sizes: there are none, or its only input has the latest.
bool commandHasCalibrations(std::span<const Input> inputs, const analysis::MeasurementSettings& measurementSettings);

} // namespace ocellus::document
