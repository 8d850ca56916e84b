#pragma once

#include "engine/ops/rims/rim_profile.h"

#include <span>
#include <vector>

namespace ocellus::ops {

/// What a rim is held against.
struct RimCriteria {
    bool mustBeRound = true; ///< In the scene
    float stretch = 0;       ///< See RimModel
    float leniency = 1;      ///< See RimSearch::of()

    /// The score below which a rim cannot be an object by itself.
    float minScore() const { return 0.4F * leniency; }

    /// The major axis divided by the minor, in the scene. Always 1 if it need not be round.
    float aspectOf(const Rim& rim) const;
};

/// A rim whose edges no better rim explains.
struct SelectedRim {
    const Rim* rim = nullptr;
    RimProfile profile;
    bool isFair = false; ///< It is complete, significant and round enough to be no accident
    float hidden = 0;    ///< The fraction of it that has no support and lies behind a better rim

    /// The score, relative to the part that is not hidden.
    float completeness() const { return rim->score / (1 - hidden); }

    /// Whether a long part of it that is in view has no support.
    bool isArc() const;
};

/// Concentric rims, the best first.
using RimGroup = std::vector<SelectedRim>;

/// Explains each edge once: takes the rims from best to worst, and keeps those whose support is mostly their own. That
/// drops duplicates, the gaps between packed objects, and rims pieced together from others.
///
/// The groups point into `rims`.
std::vector<RimGroup> selectRims(std::span<const Rim> rims, const RimCriteria& criteria, Size imageSize);

} // namespace ocellus::ops
