#pragma once

#include "engine/core/findings.h"

#include <span>

namespace ocellus {

/// The first `most` candidates that pass become findings, and those that fail near misses.
template <typename Finding, typename Passes>
void sift(std::span<const Finding> candidates, Passes passes, std::size_t most, Findings& findings)
{
    std::vector<Finding>& kept = (findings.*Schema<Finding>::list).emplace();
    for (const Finding& candidate : candidates) {
        if (!passes(candidate) && findings.nearMisses.size() < Findings::mostNearMisses)
            findings.nearMisses.emplace_back(candidate);
        else if (passes(candidate) && kept.size() < most)
            kept.push_back(candidate);
    }
}

} // namespace ocellus
