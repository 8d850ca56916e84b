#pragma once

#include "engine/analysis/measurer.h"
#include "engine/pipeline/pipeline.h"

// What the background scans share. They keep each frame's detections, so that a correction, a filter or a pixel size
// needs no more work on the device.

namespace ocellus::controllers {

using ScannedFrame = std::shared_ptr<const FrameResult>;

Pipeline withoutTracking(Pipeline pipeline);

/// A pixel size is applied after the scan, so that changing it needs no new one, unless the detections depend on it.
InputOverrides scanOverridesOf(const Pipeline& pipeline, const analysis::MeasurementSettings& measurementSettings);

/// The objects of the result, with their intensities, and without any pixels.
ScannedFrame withoutPixelData(const FrameResult& result, const analysis::Measurer& measurer);

} // namespace ocellus::controllers
