#pragma once

#include "engine/analysis/tracker.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::ops {

/// The options of the pipeline's first enabled `track` step, if any.
std::optional<analysis::TrackingOptions> trackingOptionsOf(const Pipeline& pipeline);

} // namespace ocellus::ops
