#pragma once

#include "kernels/common/constants.h"

// Edges are found in the picture after a Gaussian of this width, in pixels.
CONSTANT edgeSigma = 1;

// An edge's slope is at least this many standard deviations of the noise's.
CONSTANT edgeToNoise = 3;

// Near 45°, where the smaller part of the gradient is at least this share of the larger, an edge is sought along both
// the row and the column. With either alone, noise would switch between them and leave holes.
CONSTANT nearlyDiagonal = 0.75F;

// Scores are ratios of counts, so they often equal the least score. With this slack they pass however a device rounds.
CONSTANT scoreSlack = 1e-5F;

// A finding that reaches this share of the least score is kept as a near miss, to show why it was not found.
CONSTANT nearMissScoreRatio = 0.75F;
