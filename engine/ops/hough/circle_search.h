#pragma once

#include "engine/data/detections.h"
#include "engine/data/image.h"

#include <cstdint>
#include <vector>

namespace ocellus::ops {

/// Whether circles are brighter or darker than their background.
enum class Polarity : std::int32_t { Either, Bright, Dark };

/// The circle detector's settings, with automatic values resolved.
struct CircleSearch {
    float minRadius = 0;
    float maxRadius = 0;
    float minScore = 0;
    Polarity polarity = Polarity::Either;
};

/// One level of the circle detector's image pyramid. Mirrors kernels/hough/circle_pyramid.cl.
struct alignas(16) PyramidLevel {
    Box stored;
    Size size;
    std::uint32_t start = 0;
    int minRadius = 0;
    int maxRadius = -1;

    bool isSearched() const { return minRadius <= maxRadius; }
    std::uint32_t end() const { return start + static_cast<std::uint32_t>(stored.width() * stored.height()); }
};

/// The levels that the search needs, each with its range of radii. The tiled levels store only `area` of the image.
std::vector<PyramidLevel> pyramidFor(const CircleSearch& search, Size imageSize, const Box& area);

/// Converts a box from image coordinates to a pyramid level's.
Box onLevel(const Box& box, int level);

namespace reference {

std::vector<Circle> findCircles(const Image& input, const CircleSearch& search);

} // namespace reference
} // namespace ocellus::ops
