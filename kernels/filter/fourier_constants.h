#pragma once

#include "kernels/common/constants.h"

// A block is transformed in three passes of eight points.
enum { Radix = 8, BlockSide = Radix * Radix * Radix };

// A transform's rounding error is about 1e-6 of its block's root mean square, plus 1e-7 of the largest value times the
// largest weight. Input below these shares of the two is faint: the error would be more than about 1e-4 of it.
CONSTANT faintToRms = 1.0F / 256;
CONSTANT faintToPeak = 1.0F / 2048;

// A group adds up the size of its input to so many parts, which must divide it.
enum { MaxNormsPerPanel = 16 };

// An output is kept if it is large itself, or if so many of so many probes of its input are not faint. That spares the
// outputs whose terms cancel, which a direct sum gives no better.
enum { Probes = 8, MinBrightProbes = 3 };

// An output between two large ones is kept down to this share of the limit.
CONSTANT crossingToLimit = 1.0F / 64;

// A direct sum skips square cells of this side that hold only zeros.
enum { CellSide = 16 };
