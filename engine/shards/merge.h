#pragma once

#include "engine/batch/batch.h"

namespace ocellus::shards {

/// The shards' result files ("parts") to merge, and the tables to write.
struct MergeRequest {
    std::vector<std::string> parts; ///< In any order
    batch::Outputs tables;
    io::CsvStyle csvStyle = io::CsvStyle::Plain;
};

/// The frame counts of a merge.
struct MergeResult {
    int frames = 0;
    int skipped = 0; ///< How many of `frames` their shards could not read
};

/// Runs tracking over the parts' frames and writes the same tables as a single run. Needs no device and no input
/// images. Throws if a part is missing, duplicated or from another run. Returns nullopt if stopped; existing files are
/// then untouched.
std::optional<MergeResult> merge(const MergeRequest& request, const std::stop_token& stop = {});

} // namespace ocellus::shards
