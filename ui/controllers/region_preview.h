#pragma once

// While a slow step works on a whole image or volume, the window shows its result on a small region.

#include "engine/ops/volume/view.h"
#include "engine/runtime/job.h"

namespace ocellus::controllers {

bool hasSlowStep(const Pipeline& pipeline);

/// The same work on a region around `centre`, without callbacks. None unless it is much quicker and gives a like
/// result.
std::optional<runtime::Job> regionJobOf(const runtime::Job& whole, Size frameSize, ops::Voxel centre);

/// A copy of the slice, with the region's pixels in their place. It is unchanged if their channels differ.
Image withRegion(const Image& slice, const ScaleOffset& mapping, const FrameResult& region);

} // namespace ocellus::controllers
