#pragma once

#include "kernels/common/rules.h"

// From this mean on, a Poisson count is taken from the normal law, with its skew put right.
RULE leastNormalCount = 64.0F;
