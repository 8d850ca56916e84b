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

/// The part of a grey scene at `corner`, with dark corners and noise, as a tile of a mosaic. It keeps the scene's type.
Image tileOf(const Image& scene, Size size, Point corner, int seed);

/// Blurs by a Gaussian, and counts that many photons for each grey level, above a camera's offset of 100. It has 16
/// bits.
Image asSeenByMicroscope(const Image& scene, double sigma, double photons, int seed);

/// Draws circles as outlines of dots, seven pixels apart.
Image drawDottedCircles(Shape shape, std::span<const Circle> circles, int seed);

} // namespace ocellus::samples
