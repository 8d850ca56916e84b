#pragma once

#include "engine/data/detections.h"
#include "engine/data/image.h"

#include <span>

// Degraded grey images, for testing the robustness of detectors.

namespace ocellus::samples {

/// Adds noise whose grain is `blur` pixels wide; 0 for white noise.
Image withNoise(const Image& image, double deviation, double blur, int seed);

/// Adds dark diagonal bars that hide a third of the image.
Image withOcclusion(const Image& image);

/// Draws circles as outlines of dots, seven pixels apart.
Image drawDottedCircles(Shape shape, std::span<const Circle> circles, int seed);

} // namespace ocellus::samples
