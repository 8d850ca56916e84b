#pragma once

#include "engine/data/detections.h"

namespace ocellus::ops {

/// The area of the circles' intersection, divided by that of the smaller circle.
double overlapOf(const Circle& a, const Circle& b);

/// Non-maximum suppression of circles sorted best first: drops each that overlaps a kept one by more than `maxOverlap`.
void dropOverlapping(std::vector<Circle>& circles, double maxOverlap);

} // namespace ocellus::ops
