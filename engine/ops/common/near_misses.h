#pragma once

#include "engine/data/detections.h"

#include <span>

namespace ocellus::ops {

/// Makes a table of the first `maxCount` candidates that pass, and near misses of those that fail.
template <typename Row, typename Passes>
Detections splitNearMisses(const Schema& schema, std::span<const Row> candidates, Passes passes, std::size_t maxCount)
{
    std::vector<Row> kept;
    std::vector<Row> missed;
    for (const Row& candidate : candidates) {
        if (!passes(candidate) && missed.size() < Detections::maxNearMisses)
            missed.push_back(candidate);
        else if (passes(candidate) && kept.size() < maxCount)
            kept.push_back(candidate);
    }
    return {{Table::of<Row>(schema, kept)}, {Table::of<Row>(schema, missed)}};
}

} // namespace ocellus::ops
