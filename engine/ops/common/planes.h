#pragma once

#include "engine/opencl/recorder.h"

namespace ocellus::ops {

/// Converts the host's interleaved channels to the device's planar layout. A grey image is returned unchanged.
opencl::DeviceImage splitChannels(opencl::Recorder& recorder, const opencl::DeviceImage& interleaved);

/// Converts the device's planar layout to the host's interleaved channels. A grey image is returned unchanged.
opencl::DeviceImage joinChannels(opencl::Recorder& recorder, const opencl::DeviceImage& planes);

} // namespace ocellus::ops
