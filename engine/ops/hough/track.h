#pragma once

#include "engine/core/pipeline.h"
#include "engine/measure/tracker.h"

namespace ocellus {

/// Those of its first enabled track step, if it has one.
std::optional<TrackingOptions> trackingOptionsOf(const Pipeline& pipeline);

} // namespace ocellus
