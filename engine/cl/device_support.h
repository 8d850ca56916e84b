#pragma once

#include "engine/cl/device_info.h"

namespace ocellus {

/// Why the kernels cannot run on this device, and what to do, in words that follow its name. Empty if they can.
std::string unsupportedReasonOf(const DeviceInfo& device);

/// Throws an Error with that reason, if there is one.
void checkSupported(const DeviceInfo& device);

} // namespace ocellus
