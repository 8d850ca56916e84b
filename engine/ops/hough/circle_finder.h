#pragma once

#include "engine/cl/recorder.h"
#include "engine/ops/hough/circle_search.h"
#include "engine/ops/hough/hough_view.h"

namespace ocellus {

struct FoundCircles {
    AppendBuffer<Circle> circles; ///< Best first, with the near misses
    DeviceImage shown;
};

/// Records the search.
FoundCircles findCircles(Recorder& recorder, const DeviceImage& input, const CircleSearch& search, HoughView view);

} // namespace ocellus
