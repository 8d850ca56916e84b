#pragma once

#include "engine/ops/match/object_match.h"

namespace ocellus::ops {

/// A motion model, in order of increasing degrees of freedom.
enum class Motion { Auto, Shift, Rigid, Similar, Affine, Perspective };

/// Fits that motion model to the object's inliers. Auto picks the simplest adequate model by the Bayesian information
/// criterion, since extra degrees of freedom only fit noise.
Homography motionOf(const ObjectMatch& object, Motion motion);

} // namespace ocellus::ops
