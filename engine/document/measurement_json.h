#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/document/json_reader.h"

#include <filesystem>

namespace ocellus::document {

/// Paths are relative to `folder`, the folder of the JSON file.
Json toJson(const analysis::MeasurementSettings& measurementSettings, const std::filesystem::path& folder);
analysis::MeasurementSettings measurementSettingsOf(const JsonReader& fields, const std::filesystem::path& folder);

} // namespace ocellus::document
