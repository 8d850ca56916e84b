#pragma once

#include "engine/stitch/pair_correlation.h"

namespace ocellus::stitch {

/// The tiles' corners. Only those of one group, which links connect, can be compared.
struct Adjustment {
    std::vector<cv::Point2d> corners;
    std::vector<int> groups; ///< Each tile's, named by its first tile

    /// The group with the most tiles.
    int largestGroup() const;
};

/// Places all tiles together by least squares, and marks the links that disagree as unused.
Adjustment adjust(int tiles, std::span<Link> links, double tolerance);

} // namespace ocellus::stitch
