#pragma once

#include "engine/opencl/recorder.h"

namespace ocellus {

/// Converts the host's interleaved channels to the device's planar layout. A grey image is returned unchanged.
DeviceImage splitChannels(Recorder& recorder, const DeviceImage& interleaved);

/// Converts the device's planar layout to the host's interleaved channels. A grey image is returned unchanged.
DeviceImage joinChannels(Recorder& recorder, const DeviceImage& planes);

} // namespace ocellus
