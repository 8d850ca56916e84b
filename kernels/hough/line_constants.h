#pragma once

#include "kernels/common/constants.h"

// Edges below this share of the picture's contrast are ignored, even where there is no noise.
CONSTANT lineToContrast = 0.08F;

// A thin stroke is found by its crest, which stays sharp next to other strokes. Across it the picture must curve this
// many times the least slope. The gap between two strokes curves too, so of the samples of the ground to both sides,
// nearly all must lie lower than the crest by this many times its curvature. Edges so near to a crest are its flanks.
CONSTANT ridgeToMinGradient = 1.5F;
CONSTANT ridgeHeightToCurvature = 1.2F;
enum { BackgroundProbes = 8, MinLowerProbes = 6, FirstProbeDistance = 4, ProbeSpacing = 3, RidgeEdgeDistance = 4 };

// A pixel takes a crest up to a little more than half a pixel away, so that one between two pixels is not lost by both.
CONSTANT maxRidgeOffset = 0.6F;

// Two other edges are the flanks of one stroke if they are at most this many pixels apart, face opposite ways to within
// this many degrees, and neither is more than this many times as steep as the other.
CONSTANT maxStrokeWidth = 6;
CONSTANT maxStrokeEdgeAngle = 30;
CONSTANT maxStrokeEdgeRatio = 2;
enum { StrokeSearchSteps = 8 }; // The steps along a row that cross the widest stroke at 45°

// An edge looks for its other flank along the row if its normal is within this many degrees of the row, and likewise
// along the column. Near 45° it does both, so that the stroke's middle has a point in every row and every column.
CONSTANT strokeSearchAngle = 53;

// A point's normal is kept in so many parts of a turn, and its offset in so many parts of a pixel.
enum { FullTurn = 512, OffsetSteps = 63 };

// The middle of two points often lies exactly between two steps. Adding this rounds it the same way on every device.
CONSTANT offsetTieBreak = 1e-4F;

// Points are indexed by blocks of pixels, with one bit of a word for each.
enum { BlockWidth = 8, BlockHeight = 4 };

// The accumulator has cells of one degree by one pixel. A point votes this many degrees to either side of its normal.
enum { AngleCells = 180, VoteSpread = 5 };

// A point votes only if it has a partner so many pixels along its tangent, to within so many pixels and degrees. Most
// points of texture have none, and would bury the accumulator in peaks.
enum { PartnerDistance = 8 };
CONSTANT partnerBand = 1;
CONSTANT maxPartnerAngle = 10;

// A peak needs this share of the least length in votes. A long line that falls between two angles spreads its votes
// over many cells, so no more than `maxNeededVotes` are ever asked for.
CONSTANT votesToLength = 0.5F;
CONSTANT maxNeededVotes = 100;

// A point supports a line if its normal agrees to within this many degrees and it lies in the line's band. The band, in
// pixels to either side, narrows over the rounds of the fit.
CONSTANT maxSupportAngle = 20;
CONSTANT initialBand = 1.5F;
CONSTANT finalBand = 0.75F;
enum { FitRounds = 4 };

// Points count only where they lie close together, which noise and texture seldom do: so many in a chunk of steps.
enum { ChunkSteps = 16, DenseChunk = 10 };

// A segment is made of streaks of at least this many points in a row. Their normals may be off by this many degrees on
// average; more means a stroke that crosses it. It shares at most this much with stronger lines.
enum { MinStreakLength = 3 };
CONSTANT maxStreakAngle = 8;
CONSTANT maxSharedFraction = 0.34F;

// A piece beyond a gap belongs to a segment only if it is at least this share as long as the gap. A step with any point
// within this many pixels is hidden, and is no part of a gap.
CONSTANT pieceToGap = 0.4F;
enum { OcclusionRadius = 3 };

// A stroke that merges with another draws their common crest to within this many pixels of it. An end is followed along
// such crests, past junctions of so many steps, for at most so many pixels. It is put half way, or so near their end.
CONSTANT mergingDistance = 1.5F;
enum { JunctionSteps = 5 };
CONSTANT maxEndExtension = 60;
CONSTANT maxEndUncertainty = 9;
