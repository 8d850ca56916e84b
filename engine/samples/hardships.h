#pragma once

#include "engine/core/findings.h"
#include "engine/core/image.h"

#include <span>

// Grey scenes that are hard on a detector.

namespace ocellus {

/// Adds noise whose grain is `blur` pixels wide; 0 for white noise.
Image withNoise(const Image& picture, double deviation, double blur, int seed);

/// Dark slanted bars that hide a third of it.
Image behindBars(const Image& picture);

/// Outlines of dots, seven pixels apart.
Image drawDottedCircles(Shape shape, std::span<const Circle> circles, int seed);

} // namespace ocellus
