#pragma once

#include "engine/ops/rims/round_object.h"

namespace ocellus::ops {

/// An object is judged with the help of rims down to this many times smaller, such as a bubble's core.
constexpr float smallestRelevantRatio = 6;

/// An arc around several whole objects is more likely the wall of their channel, so its evidence becomes weak. The
/// objects must be sorted by y.
void doubtEnclosingArcs(std::span<RoundObject> objects);

/// Decides which objects to believe. One that resembles many others in the image needs less evidence of its own than
/// one of a rare size. Each is compared only with those of about its size or larger, so smaller ones never change it.
std::vector<bool> acceptObjects(std::span<const RoundObject> objects, const RimCriteria& criteria);

/// The smallest radius that can be told from noise.
constexpr double smallestAutomaticRadius = 3;

/// The smallest radius worth reporting. It is raised if the image has specks beside objects that are far larger.
double automaticMinRadius(std::span<const RoundObject> accepted);

} // namespace ocellus::ops
