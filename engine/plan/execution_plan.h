#pragma once

#include "engine/plan/planner.h"

namespace ocellus::plan {

/// A part of a pipeline that produces a volume.
struct Phase {
    enum class Kind { EachFrame, AcrossSlices };

    Kind kind = Kind::EachFrame;
    StepRange steps; ///< Exactly one step for AcrossSlices
    bool operator==(const Phase&) const = default;
};

/// A pipeline split into phases at the steps that need all slices. Per-frame steps are grouped up to the next such
/// step, even across a `volume` step, so that no volume is created only to be copied.
struct ExecutionPlan {
    explicit ExecutionPlan(const Pipeline& pipeline);

    std::vector<Phase> phases;
    StepRange last; ///< Run on each source frame, or on each slice of the last phase's volume
    bool endsAsVolume = false;
};

} // namespace ocellus::plan
