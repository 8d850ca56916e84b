#pragma once

#include "engine/cl/recorder.h"

namespace ocellus {

/// As in kernels/common/slope_levels.cl.
struct SlopeLevels {
    float noise = 0;
    float contrast = 0;
};

/// Measures the picture's noise and contrast, and leaves them on the device. It needs a halo of one pixel, and ends the
/// pass.
Buffer<SlopeLevels> measureSlopes(Recorder& recorder, const DeviceImage& picture);

/// The range of the picture's brightness, as kernels/common/brightness.cl reads it. It ends the pass.
Buffer<std::uint32_t> findExtremes(Recorder& recorder, const DeviceImage& picture);

} // namespace ocellus
