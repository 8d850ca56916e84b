#pragma once

#include "kernels/common/rules.h"

// Edges are found in the picture after a Gaussian of this width, in pixels.
RULE edgeBlur = 1;

// An edge's slope is at least this many standard deviations of the noise's.
RULE edgeToNoise = 3;
