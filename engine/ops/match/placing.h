#pragma once

#include "engine/ops/match/pairing.h"

namespace ocellus {

struct ObjectSearch {
    int leastInliers = 0;
    int most = 0;
};

/// The copies of the reference that the pairs bear out, best first. The same pairs always give the same objects.
std::vector<Object> placeObjects(std::span<const Pair> pairs, const Landmarks& landmarks, const ObjectSearch& search);

/// Whether a flat thing of that size could look like this: not mirrored, folded, behind the camera or edge on.
bool isPlausible(const Homography& homography, Size size);

} // namespace ocellus
