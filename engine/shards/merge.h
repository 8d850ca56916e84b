#pragma once

#include "engine/run/batch.h"

namespace ocellus {

struct Merge {
    std::vector<std::string> parts; ///< In any order
    Outputs tables;
    CsvStyle csvStyle = CsvStyle::Plain;
};

struct Merged {
    int frames = 0;
    int skipped = 0; ///< Of those, since their shards could not read them
};

/// Tracks the parts' frames and writes the tables that one run would have. It needs no device and no source. A part
/// that is missing, given twice or of another run is an error. None if it was stopped; older files are then as they
/// were.
std::optional<Merged> merge(const Merge& request, const std::stop_token& stop = {});

} // namespace ocellus
