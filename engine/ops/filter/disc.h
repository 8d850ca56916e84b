#pragma once

#include "engine/opencl/recorder.h"

namespace ocellus::ops {

/// See kernels/filter/morphology.cl.
struct alignas(16) DiscTap {
    std::int32_t x = 0, y = 0, level = 0, unused = 0;
};

enum class Extreme { Min, Max };

/// Each sample becomes the min or the max of those within `radius` of it. The border is replicated, and NaN is ignored.
opencl::DeviceImage extremeInDisc(opencl::Recorder& recorder, const opencl::DeviceImage& input, double radius,
                                  Extreme extreme);

/// For two images of one format. The first must be nowhere below the second.
opencl::DeviceImage subtractSmaller(opencl::Recorder& recorder, const opencl::DeviceImage& larger,
                                    const opencl::DeviceImage& smaller);

} // namespace ocellus::ops
