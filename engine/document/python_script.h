#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::document {

/// A Python script that runs the pipeline with the `ocellus` package. It states what commandFor() does.
std::string pythonFor(const Input& input, const Pipeline& pipeline,
                      const analysis::MeasurementSettings& measurementSettings);

} // namespace ocellus::document
