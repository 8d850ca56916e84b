#pragma once

#include "kernels/common/constants.h"

// Values are counted by the top bits of their float: eight bins to an octave, at any bit depth.
enum { LogBinShift = 20, LogBins = 2048, SectionBins = 32 };

// Gradient levels

// So many samples give the quantiles to about one percent.
enum { GradientSamples = 1 << 17 };

// The histograms: of all gradients, of those outside blemishes, and of the residuals that show pixel noise.
enum GradientHistogram { AllGradients, CleanGradients, Residuals, GradientHistograms };

// Most of an image is flat, so its weaker gradients are its noise, and its strongest ones show its contrast.
CONSTANT noiseQuantile = 0.25F;
CONSTANT contrastQuantile = 0.995F;

// The gradient of Gaussian noise follows Rayleigh's law, whose lower quartile is this many standard deviations.
CONSTANT noiseAtQuantile = 0.7585F;

// A gradient of so many times the noise belongs to an edge. The contrast is at most so many times the median of those,
// which limits what a blurred or compressed blemish can add. Real images reach 2 to 5 times.
CONSTANT significantGradient = 6;
CONSTANT maxContrastToMedian = 5;

// An image is a drawing if over half of its gradients touch a plateau, and the others' contrast is under so many times
// the noise. Its plateaus are then its content.
CONSTANT drawingContrastToNoise = 4;

// In white noise, the median size of Immerkaer's residual ("Fast noise variance estimation", 1996) is this many
// standard deviations of the gradient along one axis.
CONSTANT residualToGradientNoise = 9.346F;

// Intensity range

// So many pixels are sampled, and the median of so many of those is taken for the background.
enum { IntensitySamples = 1 << 14, BackgroundSamples = 63 };

// A sample is kept within so many times the spread of its neighbours, which removes hot pixels and columns.
CONSTANT maxSampleToSpread = 2;

// An image is free of noise if this share of its samples touch a plateau. Its plateaus are then its content.
CONSTANT noiseFreeFraction = 0.95F;

// A sample belongs to an object if it differs from the background by so many times the median difference: six standard
// deviations of noise. Outliers differ by so many times the objects' upper quartile.
CONSTANT significantDifference = 9;
CONSTANT objectQuantile = 0.75F;
CONSTANT outlierToObjects = 4;

// The min or max is an outlier too if it is a spike: so many times as frequent as all values within this share of the
// range beside it, yet too rare to be the background.
CONSTANT spikeToNearby = 20;
CONSTANT spikeNeighbourhood = 0.05F;
CONSTANT maxSpikeFraction = 0.33F;
