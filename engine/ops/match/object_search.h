#pragma once

#include "engine/ops/match/descriptor_match.h"
#include "engine/ops/match/object_match.h"

namespace ocellus::ops {

/// The settings of locateObjects().
struct ObjectSearch {
    int minInliers = 0; ///< 0 also accepts a template match
    int maxCount = 0;
};

/// What template matching adds to the keypoints. By default, nothing.
struct TemplateEvidence {
    std::vector<Homography> copies;

    /// Whether the frame looks like the reference under that motion. Empty if that cannot be told.
    std::function<bool(const Homography&)> confirms;
};

/// Finds instances of the reference by RANSAC on the matches, and adds the template matches that lie elsewhere. The one
/// with the most inliers comes first. Deterministic.
std::vector<ObjectMatch> locateObjects(std::span<const DescriptorMatch> pairs, const ReferenceFeatures& features,
                                       const ObjectSearch& search, const TemplateEvidence& evidence = {});

/// Whether this could be a view of a planar object of that size: not mirrored, folded, behind the camera or edge on.
bool isPlausible(const Homography& homography, Size size);

} // namespace ocellus::ops
