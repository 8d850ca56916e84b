#pragma once

#include "engine/run/job_context.h"
#include "engine/run/surface.h"
#include "engine/run/tiling.h"

namespace ocellus {

/// Work on a picture that need not fit the device.
struct TiledRun {
    TileableWork work; ///< In the host's layout
    int frame = 0;
    int step = 0;
    bool reportsProgress = false;

    // Functions, since a volume may move to the host to make room. There is no output if the picture is passed on.
    std::function<Surface()> input;
    std::function<Surface()> output;

    Detections detections;
};

/// Goes over the tiles, once for each pass of the recording. It starts again with smaller ones if an allocation fails,
/// and with longer lists if one overflows.
Task runInTiles(JobContext& context, TiledRun& run);

} // namespace ocellus
