#pragma once

#include "kernels/common/rules.h"

// Most of a picture is flat, so its gentler slopes are its noise, and its steepest ones show its contrast.
RULE noiseQuantile = 0.25F;
RULE contrastQuantile = 0.995F;

// The slope of Gaussian noise follows Rayleigh's law, whose lower quartile is this many standard deviations.
RULE noiseAtQuantile = 0.7585F;

// Slopes are counted by the top bits of their float: eight bins to an octave, at any bit depth.
enum { SlopeBinShift = 20, SlopeBins = 2048 };

// So many slopes give the quantiles to about one percent.
enum { SlopeSamples = 1 << 17 };
