#pragma once

#include "engine/run/job_context.h"
#include "engine/run/volume_view_request.h"

namespace ocellus {

/// Answers a look, one slab of the volume at a time. The look must outlive the routine.
Task renderVolumeView(JobContext& context, const VolumeViewRequest& request);

} // namespace ocellus
