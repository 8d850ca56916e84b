#pragma once

#include "engine/analysis/tracker.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus {

/// The options of the pipeline's first enabled `track` step, if any.
std::optional<TrackingOptions> trackingOptionsOf(const Pipeline& pipeline);

} // namespace ocellus
