#pragma once

#include "kernels/common/constants.h"

// The boundary between two of the four directions: tan 22.5°, rounded as in OpenCV.
CONSTANT tangentOfSector = 13573.0F / 32768;

// The automatic high threshold is above noise and texture, clamped to these fractions of the image's contrast.
CONSTANT highToNoise = 6;
CONSTANT minHighToContrast = 0.25F;
CONSTANT maxHighToContrast = 0.6F;

// It is always above the pixel noise, by enough that a megapixel of noise hardly ever has an edge.
CONSTANT highToPixelNoise = 7.5F;

// Canny recommends a high threshold of two to three times the low one.
CONSTANT lowToHigh = 0.4F;

// The L1 norm of the Sobel response per unit of gradient, averaged over directions: 8 × 4/π.
CONSTANT sobelL1PerGradient = 10.186F;

enum { EdgeValue = 255 };

// The stages of linkTileBorder, in order.
enum BorderTask { ClearRepresentatives, ChooseRepresentatives, JoinSeamNodes, InheritStrength };
