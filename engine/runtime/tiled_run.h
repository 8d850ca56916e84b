#pragma once

#include "engine/plan/tiling.h"
#include "engine/runtime/job_context.h"
#include "engine/runtime/surface.h"

namespace ocellus::runtime {

/// The input, output and results of running one step tile by tile, for an image that may not fit the device.
struct TiledRun {
    plan::TileableWork work; ///< In the host's interleaved layout
    int frame = 0;
    int step = 0;
    bool reportsProgress = false;

    // Functions, since a volume may be spilled to the host meanwhile. `output` is unset for a pass-through step.
    std::function<Surface()> input;
    std::function<Surface()> output;
    std::function<Surface()> further;

    Detections detections;
};

/// Loops over the tiles once per pass of the recording. Restarts with smaller tiles if an allocation fails, and with
/// larger lists if one overflows.
Task runInTiles(JobContext& context, TiledRun& run);

} // namespace ocellus::runtime
