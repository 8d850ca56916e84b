#pragma once

#include "engine/core/detections.h"

#include <span>

namespace ocellus {

/// The first `most` candidates that pass become findings, and those that fail near misses.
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

} // namespace ocellus
