#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// For a picture of only a part of its frame: the whole frame, with the picture laid into it. What lies round it is
/// unfiltered. It keeps its values, unless the filters have changed the scale so far that one contrast could not show
/// both: then it is scaled linearly to their range.
FrameResult embedInFullFrame(FrameResult result);

} // namespace ocellus
