#pragma once

#include "engine/runtime/job_context.h"

namespace ocellus::runtime {

/// Runs the pipeline up to its step that joins tiles, which has that index. The job's source is then the mosaic, with a
/// frame for each plane, and the steps that have been run are disabled.
Task replaceTilesByMosaic(JobContext& context, Pipeline& pipeline, int stepIndex);

} // namespace ocellus::runtime
