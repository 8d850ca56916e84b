#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// For a picture of only a part of its frame: the whole frame, with the picture laid into it. What lies round it is
/// unfiltered, and beside filtered values it is cut to their range.
FrameResult inWholeFrame(FrameResult result);

} // namespace ocellus
