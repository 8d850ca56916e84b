#pragma once

#include "engine/run/batch.h"

namespace ocellus {

struct MergeRequest {
    std::vector<std::string> parts; ///< In any order
    Outputs tables;
    CsvStyle csvStyle = CsvStyle::Plain;
};

struct MergeResult {
    int frames = 0;
    int skipped = 0; ///< Of those, since their shards could not read them
};

/// Tracks the parts' frames and writes the tables that one run would have. It needs no device and no source. A part
/// that is missing, given twice or of another run is an error. None if it was stopped; older files are then as they
/// were.
std::optional<MergeResult> merge(const MergeRequest& request, const std::stop_token& stop = {});

} // namespace ocellus
