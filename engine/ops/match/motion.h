#pragma once

#include "engine/core/detections.h"

namespace ocellus {

enum class Motion { Auto, Shift, Rigid, Similar, Affine, Perspective };

/// Fits that kind of motion to the object's inliers. Auto takes the simplest that explains them, by Schwarz's
/// criterion, since a freedom that is not needed only fits noise.
Homography motionOf(const ObjectMatch& object, Motion motion);

} // namespace ocellus
