#pragma once

#include "engine/core/detections.h"

namespace ocellus {

/// The area that two circles share, over that of the smaller.
double overlapOf(const Circle& a, const Circle& b);

/// The circles come best first. Each is dropped if it overlaps one that was kept by more than `most`.
void dropOverlapping(std::vector<Circle>& circles, double maxOverlap);

} // namespace ocellus
