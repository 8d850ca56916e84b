#pragma once

#include <cstdint>

namespace ocellus::ops {

/// Where `resize` samples its input, as in kernels/prepare/reshape.cl. A single float would lose the fraction far from
/// the origin.
struct SourceCoordinate {
    std::int32_t pixel;
    float fraction;
};

} // namespace ocellus::ops
