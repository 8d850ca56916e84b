#pragma once

#include "engine/core/pipeline.h"
#include "engine/measure/measurer.h"

// What a pipeline and a protocol mean for each other.

namespace ocellus {

/// Where a step would do something else to a part of the picture, the whole is computed, and regions only sift.
InputOverrides inputOverridesOf(const Pipeline& pipeline, const MeasurementSettings& measurementSettings);

/// Whether a step, such as `align`, moves the pixels from where they lie in the frame.
bool movesPixels(const Pipeline& pipeline);

Measurer measurerFor(const Pipeline& pipeline, const MeasurementSettings& measurementSettings);

/// The frames that a track must be seen in to count.
std::optional<int> minFramesOf(const Pipeline& pipeline);

/// Whether it finds circles or segments, which have statistics.
bool findsSizes(const Pipeline& pipeline);

} // namespace ocellus
