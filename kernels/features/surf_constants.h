#pragma once

#include "kernels/common/constants.h"

// SURF is from Bay, Ess, Tuytelaars and Van Gool, "Speeded-up robust features" (2008).

// Intensities are quantised to integers up to this, so that box sums are exact. Outliers are clipped at outlierHeadroom
// times the inliers' range beyond it, so that the inliers keep enough levels.
enum { MaxQuantised = 65535 };
CONSTANT outlierHeadroom = 16;

// Layer k of octave n has lobes of 1 + (k + 1) × 2^(n + 1) pixels, a filter of three lobes, and a sample every 2^n
// pixels. The largest filter, of 195 pixels, sums to less than 2^31.
enum { MaxOctaves = 4, Layers = 4 };

// Balances the mixed derivative's box filter against the other two.
CONSTANT mixedWeight = 0.9F;

// A response must exceed the square of responseToNoise sigmas of the filtered noise. The noise is measured every
// NoiseSpacing pixels with Immerkær's operator ("Fast noise variance estimation", 1996), whose mean magnitude is
// residualToNoise sigmas.
CONSTANT responseToNoise = 4.6F;
enum { NoiseSpacing = 8 };
CONSTANT residualToNoise = 4.787F;

// A 9-pixel filter approximates a Gaussian of sigma 1.2.
CONSTANT scalePerSize = 1.2F / 9;

// Orientation comes from wavelets within this many scales, weighted by a Gaussian and summed in a sliding 60° sector.
enum { OrientationRadius = 6, SectorCount = 64 };
CONSTANT orientationSigma = 2.5F;
CONSTANT sectorCosine = 0.8660254F;

// A descriptor has 4×4 cells. SURF's have four sums each, or eight if split by the sign of the other gradient
// component. Cells overlap and are weighted as in Agrawal, Konolige and Blas, "CenSurE" (2008), so that a small shift
// does not move a sample from one cell to another.
enum { CellsAcross = 4, CellSamples = 9, CellSpacing = 5, Cells = CellsAcross * CellsAcross };
enum { PatchSamples = CellSpacing * (CellsAcross - 1) + CellSamples };
CONSTANT sampleSigma = 2.5F;
CONSTANT cellSigma = 1.5F;

// RootSIFT's cells are histograms of gradient directions. Bins are clipped at this fraction of the L2 norm (Lowe,
// 2004), and replaced by their square roots (Arandjelović and Zisserman, 2012).
enum { DirectionBins = 8 };
CONSTANT histogramCap = 0.2F;
