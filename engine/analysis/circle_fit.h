#pragma once

#include "engine/data/image.h"
#include "engine/data/shapes.h"

namespace ocellus::analysis {

/// Fits a circle with subpixel precision to the edge that surrounds `inside`. With `radius`, only a circle of about
/// that size. None if less than half of the circumference has an edge.
///
/// It serves a single click, so it runs on the host: it casts rays from the point to find edges, and fits the circle
/// that most of them agree on.
std::optional<Circle> fitCircleAround(const Image& image, Point inside, std::optional<float> radius = {});

/// Whether a circle is brighter or darker than its surroundings. A ring that is similar on both sides is Neither.
enum class CirclePolarity { Neither, Bright, Dark };

CirclePolarity polarityOf(const Image& image, const Circle& circle);

} // namespace ocellus::analysis
