#pragma once

#include "engine/data/frame.h"

namespace ocellus::analysis {

/// If the result's image covers only part of its frame, pastes it into the full, unfiltered frame. The surroundings
/// keep their values, unless the filters changed the value range so much that one contrast cannot show both. Then they
/// are scaled linearly to the filtered range.
FrameResult embedInFullFrame(FrameResult result);

} // namespace ocellus::analysis
