#pragma once

#include "engine/cl/recorder.h"

namespace ocellus {

/// From the host's interleaved channels to the device's planes. Grey passes as it is.
DeviceImage splitChannels(Recorder& recorder, const DeviceImage& interleaved);

/// From the device's planes to the host's interleaved channels. Grey passes as it is.
DeviceImage joinChannels(Recorder& recorder, const DeviceImage& planes);

} // namespace ocellus
