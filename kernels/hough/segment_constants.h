#pragma once

#include "kernels/common/constants.h"

// A point supports a segment within this many pixels.
CONSTANT segmentBand = 1;

// Every SeedSpacing steps, a point is a seed if SeedSupport of the steps within SeedRadius support its tangent. Along
// an unbroken edge only the first two seeds are grown, and then one in every SeedRenewal steps, in case the edge bends.
enum { SeedSpacing = 8, SeedRadius = 6, SeedSupport = 10, SeedRenewal = 64 };

// A segment grows by FirstGrowth steps at each end and is then refitted. That doubles every second round, up to
// MaxGrowth, as its direction becomes certain. A fit needs MinFitPoints.
enum { FirstGrowth = 8, MaxGrowth = 32, MinFitPoints = 8 };

// A segment that tilts further than this is left to the seeds that step along the other axis.
CONSTANT maxSegmentTilt = 1.5F;

// Only streaks of this many consecutive points count.
enum { MinStreakLength = 3 };

// The parts on both sides of a gap must have this fraction of its length. A step with a point of another direction is
// occluded, and does not count as gap; but growth stops maxOcclusion pixels beyond twice the max gap.
CONSTANT pieceToGap = 0.4F;
CONSTANT maxOcclusion = 20;

// This fraction of a segment's points must belong to no longer segment.
CONSTANT minOwnFraction = 0.66F;

// Segments are ranked by length, gradient and straightness. A residual below this many pixels is no straighter.
CONSTANT finestResidual = 0.05F;

// Where two strokes merge, their common ridge lies within mergingDistance of each. A stroke's end is followed along
// such ridges, across junctions of JunctionSteps, for at most maxEndExtension pixels. It is placed half way along them,
// but within maxEndUncertainty of their end. A step with no point within JunctionRadius is past the end.
CONSTANT mergingDistance = 1.5F;
enum { JunctionSteps = 5, JunctionRadius = 3 };
CONSTANT maxEndExtension = 60;
CONSTANT maxEndUncertainty = 9;
