#pragma once

#include "engine/ops/match/descriptor_match.h"
#include "engine/ops/match/object_match.h"

namespace ocellus::ops {

/// The settings of locateObjects().
struct ObjectSearch {
    int minInliers = 0;
    int maxCount = 0;
};

/// Finds instances of the reference by RANSAC on the matches, best first. Deterministic.
std::vector<ObjectMatch> locateObjects(std::span<const DescriptorMatch> pairs, const ReferenceFeatures& features,
                                       const ObjectSearch& search);

/// Whether this could be a view of a planar object of that size: not mirrored, folded, behind the camera or edge on.
bool isPlausible(const Homography& homography, Size size);

} // namespace ocellus::ops
