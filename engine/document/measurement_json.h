#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/document/json_reader.h"

namespace ocellus::document {

/// Paths are relative to `folder`, the folder of the JSON file.
Json toJson(const analysis::MeasurementSettings& measurementSettings, const std::string& folder);
analysis::MeasurementSettings measurementSettingsOf(const JsonReader& fields, const std::string& folder);

} // namespace ocellus::document
