#pragma once

#include "engine/core/image.h"

namespace ocellus {

/// The circle whose rim runs round `inside`, to a fraction of a pixel. With `radius`, only one of about that size. None
/// if less than half of a rim is there.
///
/// It answers one click, and so runs on the host: rays from that place find edges, and the circle that most of them
/// agree on is fitted to those.
std::optional<Circle> fitCircleAround(const Image& image, Point inside, std::optional<float> radius = {});

/// How a circle compares with what is round it. A ring with much the same on both sides is neither.
enum class CirclePolarity { Neither, Bright, Dark };

CirclePolarity polarityOf(const Image& image, const Circle& circle);

} // namespace ocellus
