#pragma once

#include "engine/ops/operation.h"

namespace ocellus::ops {

/// A step like cv::warpPerspective: pixel p of its output, of that size, is the input at `toInput` × p.
Step warpStep(const Homography& toInput, Size size);

} // namespace ocellus::ops
