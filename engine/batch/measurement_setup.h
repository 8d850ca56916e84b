#pragma once

#include "engine/analysis/measurer.h"
#include "engine/pipeline/pipeline.h"

// Derives a job's input overrides and its Measurer from a pipeline and the measurement settings.

namespace ocellus::batch {

/// If cropping would change a step's result, the full image is processed and the ROIs only filter detections.
InputOverrides inputOverridesOf(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings);

/// Whether a step, such as `align`, moves pixels from their positions in the frame.
bool movesPixels(const Pipeline& pipeline);

analysis::Measurer measurerFor(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings);

/// The minimum number of frames that a track must appear in to be counted.
std::optional<int> minFramesOf(const Pipeline& pipeline);

/// The schema of the table that statistics summarise. Null if no step makes one.
const Schema* sizedSchemaOf(const Pipeline& pipeline);

/// Whether a step finds objects with an area, which ROI sets need.
bool findsObjects(const Pipeline& pipeline);

/// For messages: the detectors whose schema passes the test, as in "a lines step or a segments step".
std::string detectorsThat(bool (Schema::*test)() const);

} // namespace ocellus::batch
