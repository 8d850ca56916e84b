#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/hough/circle_search.h"
#include "engine/ops/hough/hough_view.h"

namespace ocellus::ops {

/// The circle detector's output on the device. `shown` is the image for the next step.
struct FoundCircles {
    opencl::AppendBuffer<Circle> circles; ///< Best first, including near misses
    opencl::DeviceImage shown;
};

/// Records the kernel launches of the circle detector.
FoundCircles findCircles(opencl::Recorder& recorder, const opencl::DeviceImage& input, const CircleSearch& search,
                         HoughView view);

} // namespace ocellus::ops
