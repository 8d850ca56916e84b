#pragma once

#include "engine/ops/features/feature_finder.h"
#include "engine/ops/features/keypoint_table.h"

namespace ocellus::ops {

/// The keypoints and descriptors of a reference image, from the frontal view and from simulated tilts.
struct ReferenceFeatures {
    struct OrientedPoint {
        Point position; ///< In the reference image's coordinates
        Point axis;     ///< The keypoint's angle and size as a vector, in the same coordinates
    };

    Size size;
    std::vector<OrientedPoint> points;
    Descriptors descriptors;
    std::vector<std::uint32_t> viewStarts; ///< Each view's first index in `points`, then the total

    bool hasEnoughPoints() const { return points.size() >= 6; }
};

/// Whether to add simulated oblique views of the reference.
enum class Tilts { None, Simulated };

/// Whether to look for keypoints up to the edge of a tiny reference. There are then more, but they are less exact.
enum class Padding { None, IfTiny };

/// Tilts are simulated as in Morel and Yu, "ASIFT" (2009): by compressing the image along several directions.
ReferencePreparation prepareReference(const Image& reference, DescriptorKind descriptor, Tilts tilts, Padding padding);

} // namespace ocellus::ops
