#pragma once

#include "engine/stitch/tile_set.h"

namespace ocellus::stitch {

/// Two tiles that may overlap. `offset` is the second's corner in the first, in pixels of a thumbnail.
struct Candidate {
    int first = 0, second = 0;
    cv::Point offset;
};

/// Finds likely neighbours by their points, in a time that grows as n log n. `isFixed` marks the points to ignore.
std::vector<Candidate> matchPoints(const TileSet& set, const cv::Mat1b& isFixed);

} // namespace ocellus::stitch
