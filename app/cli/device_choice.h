#pragma once

#include "engine/cl/device_info.h"

namespace ocellus::cli {

/// For a command that uses one. It warns of drivers and devices that are passed over.
DeviceInfo chooseOneDevice(std::string_view spec);

} // namespace ocellus::cli
