#pragma once

#include "engine/runtime/job_context.h"

namespace ocellus::runtime {

/// The top-level task of a job: loads the files that the settings name, then runs the pipeline phase by phase.
Task runPipeline(JobContext& context);

} // namespace ocellus::runtime
