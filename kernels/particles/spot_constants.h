#pragma once

#include "kernels/common/statistics_constants.h"

// A ball of radius r gives the Laplacian of Gaussian its strongest response at a sigma of r / sqrt(dimensions). The
// difference of two Gaussians, of these multiples of that sigma, stands in for it.
CONSTANT innerToSigma = 0.8F;
CONSTANT outerToSigma = 1.6F;

// The noise of the response is estimated from this many samples. The lower quartile of a Gaussian's magnitude is
// quartileToSigma sigmas.
enum { ResponseSamples = 1 << 17 };
CONSTANT quartileToSigma = 0.3186F;

// A response below this fraction of the value is a rounding error.
CONSTANT flatResponse = 1e-5F;

// Gaussian noise exceeds this in about one of thirty million pixels. On the border, half of the filter sees the same
// pixels again, so the noise is larger.
CONSTANT spotToNoise = 5.5F;
CONSTANT borderNoiseGain = 1.42F;

// The noise is measured again around each spot, since it is larger in bright areas. That estimate is less certain, so
// its threshold is lower. In white noise, a pixel's mean difference from the mean of its four neighbours is
// differenceToSigma sigmas.
enum { NoiseWindowRadius = 8 };
CONSTANT spotToLocalNoise = 4.8F;
CONSTANT differenceToSigma = 0.892F;

// Edges and fibres have maxima too. Around a spot, the smoothed image falls by minDropToContrast on a ring of
// ringToDiameter. A neighbour may keep a quarter of the ring bright, but not two opposite points of it.
enum { RingPoints = 16 };
CONSTANT ringToDiameter = 0.8F;
CONSTANT minDropToContrast = 0.2F;

// A maximum is a hot pixel if that pixel alone explains this fraction of the response.
CONSTANT hotPixelShare = 0.7F;

// A spot's radius is refined from the expected one, and stays within maxRadiusFactor of it. Each round reads the pixels
// up to windowToRadius radii away. With a gain of 1, a disc would take one round and a Gaussian many.
enum { RadiusRounds = 4 };
CONSTANT maxRadiusFactor = 3.0F;
CONSTANT windowToRadius = 2.8F;
CONSTANT radiusGain = 1.3F;
