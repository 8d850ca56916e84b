#pragma once

#include "engine/data/detections.h"

#include <span>

namespace ocellus::ops {

/// Stores the first `maxCount` candidates that pass as detections, and those that fail as near misses.
template <typename Detection, typename Passes>
void splitNearMisses(std::span<const Detection> candidates, Passes passes, std::size_t maxCount, Detections& detections)
{
    std::vector<Detection>& kept = (detections.*Schema<Detection>::list).emplace();
    for (const Detection& candidate : candidates) {
        if (!passes(candidate) && detections.nearMisses.size() < Detections::maxNearMisses)
            detections.nearMisses.emplace_back(candidate);
        else if (passes(candidate) && kept.size() < maxCount)
            kept.push_back(candidate);
    }
}

} // namespace ocellus::ops
