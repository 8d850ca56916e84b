#pragma once

#include "kernels/common/constants.h"

// Edges below this fraction of the image's contrast are ignored, even where there is no noise.
CONSTANT lineToContrast = 0.08F;

// A thin stroke is detected as a ridge, which stays sharp next to other strokes. Its curvature must be
// ridgeToMinGradient times the min gradient. The gap between two strokes is curved too, so nearly all background probes
// on both sides must be lower than the ridge by ridgeHeightToCurvature times its curvature. Edges within
// RidgeEdgeDistance of a ridge belong to it.
CONSTANT ridgeToMinGradient = 1.5F;
CONSTANT ridgeHeightToCurvature = 1.2F;
enum { BackgroundProbes = 8, MinLowerProbes = 6, FirstProbeDistance = 4, ProbeSpacing = 3, RidgeEdgeDistance = 4 };

// Slightly more than half a pixel, so that a ridge between two pixels is not rejected by both.
CONSTANT maxRidgeOffset = 0.6F;

// Two other edges are the sides of one stroke if they are at most this many pixels apart, antiparallel to within this
// many degrees, and their gradients differ by at most this factor.
CONSTANT maxStrokeWidth = 6;
CONSTANT maxStrokeEdgeAngle = 30;
CONSTANT maxStrokeEdgeRatio = 2;
enum { StrokeSearchSteps = 8 }; // The steps along a row that cross the widest stroke at 45°

// An edge searches for its opposite edge along the row if its normal is within this many degrees of the row, and
// likewise along the column. Near 45° it does both, so that the centre line has a point in every row and column.
CONSTANT strokeSearchAngle = 53;

// A point's normal is stored in 1/FullTurn of a turn, and its offset in 1/OffsetSteps of a pixel.
enum { FullTurn = 512, OffsetSteps = 63 };

// The midpoint of two points often lies exactly between two steps. Adding this makes every device round it alike.
CONSTANT offsetTieBreak = 1e-4F;

// Points are indexed by blocks of pixels, with one bit of a word for each.
enum { BlockWidth = 8, BlockHeight = 4 };

// The accumulator has cells of one degree by one pixel. A point votes this many degrees to either side of its normal.
enum { AngleCells = 180, VoteSpread = 5 };

// A point votes only if another lies PartnerDistance pixels along its tangent, to within partnerBand pixels and
// maxPartnerAngle degrees. Most texture points have no such partner, and would flood the accumulator with peaks.
enum { PartnerDistance = 8 };
CONSTANT partnerBand = 1;
CONSTANT maxPartnerAngle = 10;

// A peak needs this fraction of the min length in votes. A long line between two angle bins spreads its votes over many
// cells, so the requirement is capped at maxNeededVotes more than texture gives by chance. That is the mean of
// ChanceProbes cells to each side, which start beyond the line's own spread.
CONSTANT votesToLength = 0.5F;
CONSTANT maxNeededVotes = 100;
enum { ChanceProbes = 4, FirstChanceProbe = 32, ChanceProbeSpacing = 16 };

// A point supports a line if its normal agrees to within this many degrees and it lies in the line's band. The band, in
// pixels to either side, narrows over the rounds of the fit.
CONSTANT maxSupportAngle = 20;
CONSTANT initialBand = 1.5F;
CONSTANT finalBand = 0.75F;
enum { FitRounds = 4 };

// Points count only in chunks of ChunkSteps steps that have DenseChunk of them, which noise and texture rarely do.
enum { ChunkSteps = 16, DenseChunk = 10 };
