#pragma once

#include "kernels/common/constants.h"

// A tile's detail is the difference of two Gaussians of its thumbnail.
CONSTANT fineSigma = 1;
CONSTANT coarseSigma = 2.5F;

// A point's descriptor is PatchSide² samples of the detail, two pixels apart. It is small, to fit a thin overlap.
enum { PatchSide = 6, PatchRadius = PatchSide - 1, PatchLength = PatchSide * PatchSide };
