#pragma once

#include "kernels/common/rules.h"

// The weights of red, green and blue in brightness (ITU-R BT.601).
RULE redWeight = 0.299F;
RULE greenWeight = 0.587F;
RULE blueWeight = 0.114F;
