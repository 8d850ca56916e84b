#pragma once

#include "engine/data/image.h"
#include "engine/data/shapes.h"

#include <span>

// Synthetic fluorescence images with known ground truth. They are 8-bit, and deterministic for a given seed.

namespace ocellus::samples {

/// Up to `count` oval nuclei that lie wholly inside the shape. Many touch a neighbour.
std::vector<Ellipse> scatterCells(Shape shape, int count, int seed, float radius = 13);

/// Mottled nuclei of different brightness on an uneven background. With three channels they are blue, and hold green
/// foci.
Image drawCells(Shape shape, std::span<const Ellipse> cells, int seed);

/// Gaussian spots, each as wide as its circle.
Image drawSpots(Shape shape, std::span<const Circle> spots, int seed);

/// The spots after that many frames of Brownian motion, with `diffusion` in px² a frame. They bounce off the borders.
std::vector<Circle> diffused(Shape shape, std::vector<Circle> spots, int frames, double diffusion, int seed);

} // namespace ocellus::samples
