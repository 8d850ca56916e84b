#pragma once

#include "engine/core/findings.h"
#include "engine/core/image.h"

#include <cstdint>
#include <vector>

namespace ocellus {

enum class Polarity : std::int32_t { Either, Bright, Dark };

/// What the person asked for, with nothing left automatic.
struct CircleSearch {
    float leastRadius = 0;
    float mostRadius = 0;
    float leastScore = 0;
    Polarity polarity = Polarity::Either;
};

/// As in kernels/hough/circle_pyramid.cl.
struct alignas(16) PyramidLevel {
    Box held;
    Size size;
    std::uint32_t start = 0;
    int leastRadius = 0;
    int mostRadius = -1;

    bool isSearched() const { return leastRadius <= mostRadius; }
    std::uint32_t end() const { return start + static_cast<std::uint32_t>(held.width() * held.height()); }
};

/// The levels that the search needs, each with its part of the radii. The tiled ones hold `area` of the picture.
std::vector<PyramidLevel> pyramidFor(const CircleSearch& search, Size picture, const Box& area);

/// The pixels of a level that lie in a box of the picture.
Box onLevel(const Box& box, int level);

namespace reference {

std::vector<Circle> findCircles(const Image& input, const CircleSearch& search);

} // namespace reference
} // namespace ocellus
