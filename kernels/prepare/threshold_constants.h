#pragma once

#include "kernels/common/constants.h"

// Otsu's method counts brightness in this many bins: one for every value of a 12-bit camera.
enum { OtsuBins = 4096 };

enum { MaskValue = 255 };

// Otsu's method splits even pure noise in two. Its mask is taken for noise if pixels so far apart agree hardly more
// than by chance (Cohen's kappa), and the classes are not well separated.
enum { NoiseLag = 4 };
CONSTANT maxNoiseKappa = 0.15F;

// Not well separated means that both have this share of the pixels, and the split explains no more than this share of
// the variance; for Gaussian noise it explains 0.64. In whole numbers it also means class means within so many counts.
CONSTANT minNoiseClassFraction = 0.2F;
CONSTANT maxNoiseSeparability = 0.72F;
CONSTANT maxNoiseCounts = 2.5F;

// The level then lies at least so many standard deviations from the mean, on the side that is kept. It lies on the
// other side if this share of the pixels is there, such as dark objects when the bright side is kept.
CONSTANT levelToNoise = 6;
CONSTANT minOppositeFraction = 0.02F;
