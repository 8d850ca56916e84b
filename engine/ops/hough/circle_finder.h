#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/hough/circle_search.h"
#include "engine/ops/hough/hough_view.h"

namespace ocellus {

/// The circle detector's output on the device. `shown` is the image for the next step.
struct FoundCircles {
    AppendBuffer<Circle> circles; ///< Best first, including near misses
    DeviceImage shown;
};

/// Records the kernel launches of the circle detector.
FoundCircles findCircles(Recorder& recorder, const DeviceImage& input, const CircleSearch& search, HoughView view);

} // namespace ocellus
