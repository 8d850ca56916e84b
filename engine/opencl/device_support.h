#pragma once

#include "engine/opencl/device_info.h"

namespace ocellus::opencl {

/// Why the device is unsupported and what to do about it, worded to follow the device's name. Empty if it is supported.
std::string unsupportedReasonOf(const DeviceInfo& device);

/// Throws an Error with that reason if the device is unsupported.
void checkSupported(const DeviceInfo& device);

} // namespace ocellus::opencl
