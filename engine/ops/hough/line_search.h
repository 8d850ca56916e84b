#pragma once

#include "engine/data/image.h"
#include "engine/data/measurements.h"
#include "engine/data/shapes.h"

#include <span>

namespace ocellus::ops {

/// A cell of the Hough accumulator, which the kernels hold as an int2.
struct Peak {
    std::int32_t rho, angle;
};

namespace reference {

/// The lines that `minLength` pixels of points in the regions support, strongest first.
std::vector<Line> findLines(const Image& input, float minLength, std::span<const Region> regions);

} // namespace reference
} // namespace ocellus::ops
