#pragma once

#include "kernels/common/constants.h"

// Otsu's method counts brightness in this many bins: one for every value of a 12-bit camera.
enum { OtsuBins = 4096 };

enum { MaskValue = 255 };

// The pixels that one group thresholds at a time.
enum { BlockPixels = 8192 };

// Otsu's method splits even pure noise in two. Its mask counts as noise if pixels NoiseLag apart agree hardly more than
// by chance (Cohen's kappa), and the classes are poorly separated.
enum { NoiseLag = 4 };
CONSTANT maxNoiseKappa = 0.15F;

// Poorly separated means that both classes have this fraction of the pixels, and the split explains at most this
// fraction of the variance (0.64 for Gaussian noise). For integer images, class means within maxNoiseCounts also
// qualify.
CONSTANT minNoiseClassFraction = 0.2F;
CONSTANT maxNoiseSeparability = 0.72F;
CONSTANT maxNoiseCounts = 2.5F;

// The level is then at least this many sigmas from the mean, on the side that is kept. It is on the other side if
// minOppositeFraction of the pixels are there, such as dark objects when the bright side is kept.
CONSTANT levelToNoise = 6;
CONSTANT minOppositeFraction = 0.02F;

// Li's iteration has converged long before this. The triangle method pools the bins, so that their counts are smooth.
enum { LiRounds = 32, TriangleBins = 256 };

// The local threshold's automatic offset is three sigmas of the pixels' noise, in units of the gradient's noise. A
// difference below meanRounding times the mean is a rounding error.
CONSTANT offsetToGradientNoise = 6.93F;
CONSTANT meanRounding = 1e-5F;
