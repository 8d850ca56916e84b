#pragma once

#include "engine/core/detections.h"
#include "engine/core/image.h"

#include <cstdint>
#include <vector>

namespace ocellus {

enum class Polarity : std::int32_t { Either, Bright, Dark };

/// What the person asked for, with nothing left automatic.
struct CircleSearch {
    float minRadius = 0;
    float maxRadius = 0;
    float minScore = 0;
    Polarity polarity = Polarity::Either;
};

/// As in kernels/hough/circle_pyramid.cl.
struct alignas(16) PyramidLevel {
    Box stored;
    Size size;
    std::uint32_t start = 0;
    int minRadius = 0;
    int maxRadius = -1;

    bool isSearched() const { return minRadius <= maxRadius; }
    std::uint32_t end() const { return start + static_cast<std::uint32_t>(stored.width() * stored.height()); }
};

/// The levels that the search needs, each with its part of the radii. The tiled ones hold `area` of the picture.
std::vector<PyramidLevel> pyramidFor(const CircleSearch& search, Size image, const Box& area);

/// The pixels of a level that lie in a box of the picture.
Box onLevel(const Box& box, int level);

namespace reference {

std::vector<Circle> findCircles(const Image& input, const CircleSearch& search);

} // namespace reference
} // namespace ocellus
