#pragma once

#include "engine/core/detections.h"
#include "engine/core/image.h"

#include <span>

// Grey scenes that are hard on a detector.

namespace ocellus {

/// Adds noise whose grain is `blur` pixels wide; 0 for white noise.
Image withNoise(const Image& image, double deviation, double blur, int seed);

/// Dark slanted bars that hide a third of it.
Image withOcclusion(const Image& image);

/// Outlines of dots, seven pixels apart.
Image drawDottedCircles(Shape shape, std::span<const Circle> circles, int seed);

} // namespace ocellus
