#pragma once

#include "kernels/common/constants.h"

// From this mean on, a Poisson count is taken from the normal law, with its skew put right.
CONSTANT minMeanForNormal = 64.0F;
