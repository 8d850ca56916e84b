#pragma once

#include "kernels/common/constants.h"

// What is done to each line of a spectrum along y or z.
enum ColumnTask { Forward, Inverse, Multiply, MultiplyByConjugate };

// What becomes of a convolution's result: it is stored; or compared with the observation; or it corrects the estimate.
enum RowTask { StoreResult, StoreResidual, CorrectEstimate };

// Statistics

// The noise and the offset are measured on this many voxels.
enum { LevelSamples = 1 << 14 };

// The quantiles of their brightness that stand for the min, the background's level, its top, and the max.
CONSTANT lowQuantile = 0.002F;
CONSTANT offsetQuantile = 0.02F;
CONSTANT darkQuantile = 0.2F;
CONSTANT highQuantile = 0.998F;

// The image has a flat background if its dark voxels span at most this many sigmas, plus this fraction of its range.
// Otherwise the offset is kept this fraction of the range below the min, since details may be darker than their blur.
CONSTANT backgroundToNoise = 2;
CONSTANT backgroundToRange = 0.002F;
CONSTANT offsetMargin = 0.25F;

// A voxel counts as signal from this many sigmas above the background.
CONSTANT signalToNoise = 1.5F;

// Beside a hot pixel, a sample's residual is capped at this many medians, plus this fraction of its brightness.
CONSTANT maxResidualToMedian = 6;
CONSTANT maxResidualToSignal = 0.5F;

// For a normal variable, the square of the mean of sqrt(|x|) is this times sigma.
CONSTANT rootMeanOfNormal = 0.676F;

// A max this close below a power of two, from 255 on, is a camera's saturation.
CONSTANT minSaturationFraction = 0.999F;
CONSTANT minSaturation = 255;

// A pixel is defective if it stands out from its neighbours by this many times what a point source would, plus this
// many sigmas.
CONSTANT defectToPointSource = 1.5F;
CONSTANT defectToNoise = 4;

// Iteration

// The weight of total variation is this times the ratio of noise to signal, up to a limit.
CONSTANT smoothingToNoise = 0.18F;
CONSTANT maxSmoothing = 0.1F;

// The stopping rule: this many rounds times the square root of the ratio of signal to noise.
CONSTANT roundsPerRootOfSnr = 5.5F;
enum { MinRounds = 6, MaxRounds = 36 };

// Read noise is modelled by adding this many sigmas to both sides of the ratio. This fraction of the max is added too,
// for the FFT's rounding error.
CONSTANT pedestalToNoise = 2;
CONSTANT pedestalToMax = 1e-6F;

// The estimate starts at least this many sigmas, plus this fraction of the signal, above the offset.
CONSTANT startToNoise = 0.5F;
CONSTANT startToSignal = 1e-3F;

// Extrapolation may lower a value only to this fraction, which keeps it positive.
CONSTANT minExtrapolation = 0.5F;

// The result is scaled to keep the total intensity, but an image of mere noise has none to keep.
CONSTANT maxIntensityScale = 2;

// The Wiener filter assumes that the scene's power falls as 1 / f², with gradients of this fraction of the signal.
CONSTANT gradientToSignal = 0.12F;
CONSTANT minWienerWeight = 1e-4F;
