#pragma once

#include "engine/ops/match/object_match.h"

namespace ocellus::ops {

/// A motion model, in order of increasing degrees of freedom.
enum class Motion { Auto, Shift, Rigid, Similar, Affine, Perspective };

/// The simplest model that fits the object's inliers, by the Bayesian information criterion. Extra degrees of freedom
/// would only fit noise.
Motion simplestMotionOf(const ObjectMatch& object);

/// Fits that model, which is not Auto, to the object's inliers.
Homography motionOf(const ObjectMatch& object, Motion motion);

} // namespace ocellus::ops
