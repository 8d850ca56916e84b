#pragma once

#include "engine/opencl/device_info.h"

namespace ocellus::cli {

/// Chooses the device for a command that uses only one. Warns about drivers and devices that are skipped.
opencl::DeviceInfo chooseOneDevice(std::string_view spec);

} // namespace ocellus::cli
