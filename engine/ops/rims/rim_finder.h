#pragma once

#include "engine/ops/hough/hough_view.h"
#include "engine/ops/operation.h"
#include "engine/ops/rims/rim.h"
#include "engine/ops/rims/rim_search.h"

namespace ocellus::ops {

/// The rims on the device. `shown` is the image for the next step.
struct FoundRims {
    opencl::AppendBuffer<Rim> rims; ///< In no order. Most rims are there several times, from different hypotheses.
    opencl::DeviceImage shown;
};

/// Records the kernel launches that find rims.
FoundRims findRims(opencl::Recorder& recorder, const opencl::DeviceImage& input, const RimSearch& search,
                   HoughView view);

Footprint footprintOf(const RimSearch& search, Size imageSize);

} // namespace ocellus::ops
