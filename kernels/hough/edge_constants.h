#pragma once

#include "kernels/common/constants.h"

// The sigma, in pixels, of the Gaussian blur before edge detection.
CONSTANT edgeSigma = 1;

// An edge's gradient is at least this many sigmas of the noise's gradient.
CONSTANT edgeToNoise = 3;

// Near 45°, where the gradient's smaller component is at least this fraction of the larger, an edge is searched along
// both the row and the column. Otherwise noise would switch between the two and leave gaps.
CONSTANT nearlyDiagonal = 0.75F;

// Scores are ratios of counts, so they often equal the min score exactly. This lets them pass however a device rounds.
CONSTANT scoreSlack = 1e-5F;

// A candidate that reaches this fraction of the min score is kept as a near miss, to show why it was rejected.
CONSTANT nearMissScoreRatio = 0.75F;
