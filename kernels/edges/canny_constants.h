#pragma once

#include "kernels/common/constants.h"

// Where one of the four directions gives way to the next: tan 22.5°, rounded as OpenCV rounds it.
CONSTANT tangentOfSector = 13573.0F / 32768;

// The automatic upper limit clears the noise and texture, within these shares of the image's contrast.
CONSTANT highToNoise = 6;
CONSTANT minHighToContrast = 0.25F;
CONSTANT maxHighToContrast = 0.6F;

// It always clears the pixel noise, by enough that a megapixel of it hardly ever has an edge.
CONSTANT highToPixelNoise = 7.5F;

// Canny advises an upper limit of two to three times the lower.
CONSTANT lowToHigh = 0.4F;

// From a slope to the sum of the sizes of Sobel's two sums, on average over directions: 8 × 4/π.
CONSTANT sobelL1PerGradient = 10.186F;

enum { EdgeValue = 255 };

// What linkTileBorder does, in this order.
enum BorderTask { ClearRepresentatives, ChooseRepresentatives, JoinSeamNodes, InheritStrength };
