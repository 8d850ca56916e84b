#pragma once

#include "engine/runtime/job_context.h"
#include "engine/runtime/volume_view_request.h"

namespace ocellus::runtime {

/// Renders the requested views, one slab of the volume at a time. `request` must outlive the task.
Task renderVolumeView(JobContext& context, const VolumeViewRequest& request);

} // namespace ocellus::runtime
