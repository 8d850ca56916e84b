#pragma once

#include "kernels/common/constants.h"

// A keypoint's nearest landmark in a view must be nearer than this share of the second nearest (Lowe, 2004).
CONSTANT maxDistanceRatio = 0.8F;

// And no other keypoint may be much nearer to that landmark. A little nearer is allowed, since it may be the same spot
// on another copy of the object.
CONSTANT crossCheckSlack = 0.15F;
