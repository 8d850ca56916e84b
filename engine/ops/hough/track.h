#pragma once

#include "engine/core/pipeline.h"
#include "engine/measure/tracker.h"

namespace ocellus {

/// The options of the pipeline's first enabled `track` step, if any.
std::optional<TrackingOptions> trackingOptionsOf(const Pipeline& pipeline);

} // namespace ocellus
