#pragma once

#include "kernels/common/constants.h"

// The weights of red, green and blue in brightness (ITU-R BT.601).
CONSTANT redWeight = 0.299F;
CONSTANT greenWeight = 0.587F;
CONSTANT blueWeight = 0.114F;
