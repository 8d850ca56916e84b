#pragma once

#include "kernels/common/constants.h"

// A block's lines are transformed in three radix-8 passes.
enum { Radix = 8, BlockSide = Radix * Radix * Radix };

// The FFT's rounding error is about 1e-6 of the block's RMS, plus 1e-7 of the largest value times the largest weight.
// Input below these fractions of the two is "faint": its relative error would exceed about 1e-4.
CONSTANT faintToRms = 1.0F / 256;
CONSTANT faintToPeak = 1.0F / 2048;

// A group reduces its input's norms to this many partial results. It must divide the group size.
enum { MaxNormsPerPanel = 16 };

// An output is kept if it is large, or if MinBrightProbes of the probes of its input are not faint. That keeps outputs
// whose terms cancel, for which a direct sum is no more accurate.
enum { Probes = 8, MinBrightProbes = 3 };

// An output between two large ones is kept down to this fraction of the limit.
CONSTANT crossingToLimit = 1.0F / 64;

// Indices of the flags that enable the later passes.
enum { HasNan, HasFaint, FlagCount };

// A direct sum skips square cells of this side that hold only zeros.
enum { CellSide = 16 };
