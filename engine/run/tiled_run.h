#pragma once

#include "engine/run/errand.h"
#include "engine/run/surface.h"
#include "engine/run/tiling.h"

namespace ocellus {

/// Work on a picture that need not fit the device.
struct TiledRun {
    TileableWork work; ///< In the host's layout
    int frame = 0;
    int step = 0;
    bool reportsHeadway = false;

    // Functions, since a volume may move to the host to make room. There is no output if the picture is passed on.
    std::function<Surface()> input;
    std::function<Surface()> output;

    Findings findings;
};

/// Goes over the tiles, once for each pass of the recording. It starts again with smaller ones if an allocation fails,
/// and with longer lists if one overflows.
Routine runInTiles(Errand& errand, TiledRun& run);

} // namespace ocellus
