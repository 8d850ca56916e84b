#pragma once

#include "kernels/common/rules.h"

// Edges below this share of the picture's contrast are ignored, even where there is no noise.
RULE lineToContrast = 0.08F;

// Two edges are the flanks of one stroke if they are at most this many pixels apart, face opposite ways to within this
// many degrees, and neither is more than this many times as steep as the other.
RULE widestStroke = 6;
RULE flankSkew = 30;
RULE flankRatio = 2;
enum { FlankSearch = 8 }; // The steps along a row that cross the widest stroke at 45°

// An edge looks for its other flank along the row if its normal is within this many degrees of the row, and likewise
// along the column. Near 45° it does both, so that the stroke's middle has a point in every row and every column.
RULE flankSearchSkew = 53;

// Points are indexed by blocks of pixels, with one bit of a word for each.
enum { BlockWidth = 8, BlockHeight = 4 };

// The accumulator has cells of one degree by one pixel. A point votes this many degrees to either side of its normal.
enum { AngleCells = 180, VoteSpread = 5 };

// A peak needs this share of the least length in votes. A long line that falls between two angles spreads its votes
// over many cells, so no more than `mostNeededVotes` are ever asked for.
RULE votesToLength = 0.5F;
RULE mostNeededVotes = 100;

// A point supports a line if its normal agrees to within this many degrees and it lies in the line's band. The band, in
// pixels to either side, narrows over the rounds of the fit.
RULE pointSkew = 20;
RULE widestBand = 1.5F;
RULE narrowestBand = 0.75F;
enum { FitRounds = 4 };

// Points count only where they lie close together, which noise and texture seldom do: so many in a chunk of steps.
enum { ChunkSteps = 16, DenseChunk = 10 };

// A segment starts and ends with this many points in a row, and shares at most this much with stronger lines.
enum { FirmStreak = 3 };
RULE mostSharedPoints = 0.34F;

// Where strokes cross at a shallow angle, their points are drawn aside. A step with a point of about the right
// direction within this many pixels does not count towards a gap.
enum { VeilReach = 4 };
