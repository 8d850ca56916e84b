#pragma once

#include "engine/ops/match/descriptor_match.h"

namespace ocellus {

struct ObjectSearch {
    int minInliers = 0;
    int maxCount = 0;
};

/// The copies of the reference that the pairs bear out, best first. The same pairs always give the same objects.
std::vector<ObjectMatch> locateObjects(std::span<const DescriptorMatch> pairs, const ReferenceFeatures& features,
                                       const ObjectSearch& search);

/// Whether a flat thing of that size could look like this: not mirrored, folded, behind the camera or edge on.
bool isPlausible(const Homography& homography, Size size);

} // namespace ocellus
