#pragma once

#include "engine/run/planner.h"

namespace ocellus {

/// Work that ends in a volume.
struct Phase {
    enum class Kind { EachFrame, AcrossSlices };

    Kind kind = Kind::EachFrame;
    Steps steps; ///< Across slices, there is one
    bool operator==(const Phase&) const = default;
};

/// A pipeline, cut at the steps that need all the slices. Steps on single frames are put together up to the next such
/// one, even past `volume`, so no volume is made only to be copied.
struct ExecutionPlan {
    explicit ExecutionPlan(const Pipeline& pipeline);

    std::vector<Phase> phases;
    Steps last; ///< For each frame of the source, or each slice that the legs leave
    bool endsAsVolume = false;
};

} // namespace ocellus
