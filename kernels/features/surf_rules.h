#pragma once

#include "kernels/common/rules.h"

// SURF is from Bay, Ess, Tuytelaars and Van Gool, "Speeded-up robust features" (2008).

// The picture's range is spread over whole numbers up to this, so that box sums are exact.
enum { TopLevel = 65535 };

// Layer k of octave n has lobes of 1 + (k + 1) × 2^(n + 1) pixels, a filter of three lobes, and a sample every 2^n
// pixels. The largest filter, of 195 pixels, sums to less than 2^31.
enum { MostOctaves = 4, Layers = 4 };

// Balances the mixed derivative's box filter against the other two.
RULE mixedWeight = 0.9F;

// A filter of 9 pixels stands for a Gaussian of 1.2.
RULE scalePerSize = 1.2F / 9;

// Orientation comes from wavelets within this many scales, weighted by a Gaussian, and summed in a turning 60° sector.
enum { OrientationReach = 6, SectorCount = 64 };
RULE orientationBlur = 2.5F;
RULE sectorCosine = 0.8660254F;

// The descriptor has 4×4 cells of four sums. Cells overlap and are weighted as in Agrawal, Konolige and Blas, "CenSurE"
// (2008), so that a small shift does not move a sample from one cell to another.
enum { CellsAcross = 4, CellSamples = 9, CellSpacing = 5, DescriptorLength = 4 * CellsAcross * CellsAcross };
enum { PatchSamples = CellSpacing * (CellsAcross - 1) + CellSamples };
RULE sampleBlur = 2.5F;
RULE cellBlur = 1.5F;
