#pragma once

#include "engine/data/shapes.h"

namespace ocellus::ops::circle_kernels {

// The structs of kernels/hough/circle_*.cl for which the host allocates buffers.

struct Centre {
    std::int32_t x, y, level;
};

struct Hypothesis {
    Centre centre;
    float radius;
};

struct alignas(8) Refinement {
    std::array<float, 8> fit;
    Hypothesis hypothesis;
    std::array<std::int32_t, 3> rim;
    std::int32_t level, isActive;
};

struct Candidate {
    Circle circle;
    float priority;
};

struct Ray {
    float offset, gradient, variance, clutter;
};

} // namespace ocellus::ops::circle_kernels
