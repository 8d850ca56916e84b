#pragma once

#include "engine/cl/recorder.h"
#include "engine/ops/hough/circle_search.h"
#include "engine/ops/hough/show.h"

namespace ocellus {

struct FoundCircles {
    DeviceList<Circle> circles; ///< Best first, with the near misses
    DeviceImage shown;
};

/// Records the search.
FoundCircles findCircles(Recorder& recorder, const DeviceImage& input, const CircleSearch& search, HoughView view);

} // namespace ocellus
