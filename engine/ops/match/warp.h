#pragma once

#include "engine/ops/operation.h"

namespace ocellus {

/// Makes a picture of that size, whose pixel p is the input's at `toInput` of p.
Step warpStep(const Homography& toInput, Size size);

} // namespace ocellus
