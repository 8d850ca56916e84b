#pragma once

#include "engine/data/table.h"

namespace ocellus::ops {

/// One occurrence of a reference image in a frame.
struct ObjectMatch {
    /// A pair of corresponding points.
    struct Match {
        Point inReference, inFrame;
    };

    Homography homography;      ///< From the reference to the frame
    std::vector<Match> matches; ///< The inliers
};

/// The centres of the reference's corner pixels in the frame, clockwise from the top left.
std::array<Point, 4> cornersOf(const Homography& homography, Size reference);

extern const Schema objectSchema;

Table objectTableOf(std::span<const ObjectMatch> objects, Size reference);

} // namespace ocellus::ops
