#pragma once

#include "kernels/common/constants.h"

// From this mean on, Poisson counts use a normal approximation, corrected for skew.
CONSTANT minMeanForNormal = 64.0F;
