#pragma once

#include "kernels/common/constants.h"

// The ratio test (Lowe, 2004): the nearest descriptor in a view must be within this fraction of the second's distance.
CONSTANT maxDistanceRatio = 0.8F;

// The cross-check: no other keypoint may be much nearer to that descriptor. Slightly nearer is allowed, since it may be
// the same point on another copy of the object.
CONSTANT crossCheckSlack = 0.15F;

// A template match needs this correlation. Its mismatch, one minus the correlation, must also be within this fraction
// of the next peak's, so peaks are listed down to the correlation at which that always holds.
CONSTANT minTemplateCorrelation = 0.8F;
CONSTANT maxMismatchRatio = 0.4F;
CONSTANT minListedCorrelation = 0.5F;

// A window is flat if the norm of its gradients is below this fraction of its brightness. Only rounding errors would
// correlate there.
CONSTANT flatWindowRatio = 1e-3F;
