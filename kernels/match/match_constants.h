#pragma once

#include "kernels/common/constants.h"

// The ratio test (Lowe, 2004): the nearest descriptor in a view must be within this fraction of the second's distance.
CONSTANT maxDistanceRatio = 0.8F;

// The cross-check: no other keypoint may be much nearer to that descriptor. Slightly nearer is allowed, since it may be
// the same point on another copy of the object.
CONSTANT crossCheckSlack = 0.15F;
