#pragma once

#include "kernels/common/constants.h"

// Values are counted by the top bits of their float: eight bins to an octave, at any bit depth.
enum { LogBinShift = 20, LogBins = 2048, SectionBins = 32 };

// Gradient statistics

// This many samples give the quantiles to about one percent.
enum { GradientSamples = 1 << 17 };

// The histograms: all gradients, those away from defects and overlays, and the residuals that measure pixel noise.
enum GradientHistogram { AllGradients, CleanGradients, Residuals, GradientHistograms };

// Most of an image is flat, so its weaker gradients are its noise, and its strongest ones show its contrast.
CONSTANT noiseQuantile = 0.25F;
CONSTANT contrastQuantile = 0.995F;

// The gradient magnitude of Gaussian noise has a Rayleigh distribution, whose lower quartile is this many sigmas.
CONSTANT noiseAtQuantile = 0.7585F;

// A gradient of this many times the noise is an edge. The contrast is capped at a multiple of the edges' median, which
// limits the effect of a blurred or compressed overlay. Real images reach 2 to 5 times.
CONSTANT significantGradient = 6;
CONSTANT maxContrastToMedian = 5;

// An image is a drawing if over half of its gradients touch a plateau, and the contrast of the rest is below this many
// times the noise. Its plateaus then count as content.
CONSTANT drawingContrastToNoise = 4;

// In white noise, the median size of Immerkaer's residual ("Fast noise variance estimation", 1996) is this many
// standard deviations of the gradient along one axis.
CONSTANT residualToGradientNoise = 9.346F;

// Intensity range

// The number of sampled pixels, and of those whose median is taken as the background.
enum { IntensitySamples = 1 << 14, BackgroundSamples = 63 };

// A sample is clamped to within this many times the spread of its neighbours, which removes hot pixels and columns.
CONSTANT maxSampleToSpread = 2;

// An image is noise-free if this fraction of its samples touch a plateau. Its plateaus then count as content.
CONSTANT noiseFreeFraction = 0.95F;

// A sample belongs to an object if it differs from the background by significantDifference times the median difference
// (six sigmas of noise). An outlier differs by outlierToObjects times the objects' upper quartile.
CONSTANT significantDifference = 9;
CONSTANT objectQuantile = 0.75F;
CONSTANT outlierToObjects = 4;

// The min or max is also an outlier if it is a histogram spike: spikeToNearby times as frequent as all values within
// spikeNeighbourhood of the range, yet too rare to be the background.
CONSTANT spikeToNearby = 20;
CONSTANT spikeNeighbourhood = 0.05F;
CONSTANT maxSpikeFraction = 0.33F;
