#pragma once

#include "engine/ops/features/feature_finder.h"

namespace ocellus {

/// The keypoints of a reference picture, as seen head on and from simulated slants.
struct ReferenceFeatures {
    struct OrientedPoint {
        Point place; ///< In the reference itself
        Point axis;  ///< Along its angle and as long as its size, likewise
    };

    Size size;
    std::vector<OrientedPoint> points;
    Descriptors descriptors;
    std::vector<std::uint32_t> viewStarts; ///< In `marks`, with the end of the last view at the end
};

enum class Tilts { None, Simulated };

/// Slants are simulated as in Morel and Yu, "ASIFT" (2009): by squeezing the picture along several directions.
ReferencePreparation prepareReference(const Image& reference, DescriptorKind descriptor, Tilts tilts);

} // namespace ocellus
