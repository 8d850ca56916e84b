#pragma once

#include "engine/cl/recorder.h"
#include "engine/ops/hough/circle_search.h"

namespace ocellus {

/// Records the search. The circles come best first.
DeviceList<Circle> findCircles(Recorder& recorder, const DeviceImage& input, const CircleSearch& search);

} // namespace ocellus
