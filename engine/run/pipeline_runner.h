#pragma once

#include "engine/run/job_context.h"

namespace ocellus {

/// All the work of a job: it reads the files that the settings name, and takes the frames along the pipeline's route.
Task runPipeline(JobContext& context);

} // namespace ocellus
