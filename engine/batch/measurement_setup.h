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

/// Whether the pipeline detects circles or segments, which have size statistics.
bool findsSizes(const Pipeline& pipeline);

} // namespace ocellus::batch
