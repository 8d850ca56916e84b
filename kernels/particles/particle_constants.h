#pragma once

#include "kernels/common/statistics_constants.h"

// docs/particles.md explains the method. "Noise" is that of the smoothed image's gradient, and "level" is the typical
// height of an edge above the background.

// Smoothing, as Gaussian sigmas in pixels: of the image, of its faint detail, of the thresholds that near and far edges
// suggest, and of the distances to the background.
CONSTANT fineSigma = 1;
CONSTANT coarseSigma = 1.95F;
CONSTANT nearSigma = 2.55F;
CONSTANT farSigma = 6.6F;
CONSTANT distanceSigma = 1.2F;

// In a volume, the distance to the background is exact up to this many pixels across slices.
enum { MaxDistanceAcrossSlices = 32 };

// The rows that the distance transform solves first, and those among them that it solves before the others.
enum { AnchorSpacing = 16, CoarseAnchorSpacing = 256 };

// Background

// Pixels are averaged in blocks, and blocks are pooled in a grid of at most MaxCells by MaxCells.
enum { MeanBlockSide = 8, MaxCells = 64 };

// The opening's window, as a fraction of the image's shorter side, and its smallest radius.
CONSTANT backgroundWindow = 0.3F;
enum { MinWindowBlocks = 6 };

// Edges and polarity

// The histogram of gradients is logarithmic, and spans all floats. With at most EdgeSamples, its sums fit 32 bits.
enum { HalfLogRange = 128, BinsPerOctave = 4, EdgeBins = 2 * HalfLogRange * BinsPerOctave, EdgeSums = 5 };
enum { EdgeSamples = 1 << 19, LogSteps = 16, CurvatureSteps = 256 };

// A gradient below this fraction of the value is a rounding error.
CONSTANT flatGradient = 1e-6F;

// An edge counts from this many times the noise: for local thresholds, and for the typical level.
CONSTANT faintEdgeToNoise = 2.1F;
CONSTANT clearEdgeToNoise = 3;

// Outlines curve around objects, so their mean curvature gives the polarity. The background's vote has this weight.
CONSTANT maxCurvature = 0.25F;
CONSTANT envelopeWeight = 0.22F;

// Thresholds

// Fine detail is suppressed if it is below both of these.
CONSTANT faintDetailToNoise = 5.5F;
CONSTANT faintDetailToLevel = 0.04F;

// An edge's weight stops growing for objects dimmer than this.
CONSTANT dimmestToLevel = 0.135F;

// An edge suggests the value that lies this many pixels outside it, times thresholdToLevel.
CONSTANT outwardShift = 0.32F;
CONSTANT thresholdToLevel = 0.9F;

// Relative to near edges: the weights of far ones, and of the typical level, which decides where there is no edge.
CONSTANT farEdgeWeight = 1.2F;
CONSTANT typicalLevelWeight = 4e-5F;

CONSTANT minThresholdToLevel = 0.052F;
CONSTANT minThresholdToNoise = 5.3F;

// A valley is deepened by this many times its curvature's excess over the noise.
CONSTANT valleyGain = 2.85F;
CONSTANT valleyToNoise = 0.6F;

// Smoothing would grow an object with a sharp edge. So a pixel that is darker than its smoothed value, by more than
// the sum of these margins, is lowered by sharpeningGain times the excess.
CONSTANT darkDetailToNoise = 12;
CONSTANT darkDetailToLevel = 0.1F;
CONSTANT sharpeningGain = 2;

// Merging basins

enum { MergeRounds = 4 };
CONSTANT minHeightToLevel = 0.02F;

// The size of the ellipse or ellipsoid whose covariance matrix has a determinant of 1. An image is one pixel thick,
// which is a variance of 1/12.
CONSTANT ellipseToMoments = 43.531185F;
CONSTANT ellipsoidToMoments = 46.832098F;

// Two basins are one object if their contact is as wide as both and not dark, or as wide as one and brighter than it.
CONSTANT levelRidge = 0.985F;
CONSTANT levelRidgeHeight = 0.62F;
CONSTANT brightCrossing = 1.6F;

// Otherwise a linear classifier decides, on the logarithms of: the neck's width, its brightness, the joint size, and
// the irregularity of the union and of the parts.
CONSTANT mergeBias = 1.25F;
CONSTANT neckWeight = 7.2F;
CONSTANT dipWeight = 2.6F;
CONSTANT maxLogDip = 0.39F;
CONSTANT sizeWeight = 2.7F;
CONSTANT maxLogSize = 1.24F;
CONSTANT jointShapeWeight = 1.68F;
CONSTANT partShapeWeight = 1.24F;
CONSTANT minIrregularity = 0.03F;

// Dropping what is not an object

enum { AutomaticMinArea = 8 };
CONSTANT minRimToNoise = 2.5F;

// A second linear classifier, on: the outline's share of the gradients, its gradient over the noise, the irregularity
// of a faint region, how far it is below the typical size, and the thinness of one that the border cuts.
CONSTANT realBias = -3.9F;
CONSTANT rimShareWeight = 3;
CONSTANT rimNoiseWeight = 2.43F;
CONSTANT maxLogRimToNoise = 3;
CONSTANT faintShapeWeight = 57;
CONSTANT maxIrregularity = 0.3F;
CONSTANT speckWeight = 1.08F;
CONSTANT largestSpeck = 97;
CONSTANT sliverWeight = 0.73F;

// A region far thinner than the typical one is debris if it is also this many times as large as the disc or
// ball that fits inside it, like a piece of a channel's wall.
CONSTANT debrisToTypicalRadius = 0.3F;
CONSTANT debrisElongation = 4;
