#pragma once

#include "engine/cl/device_info.h"

namespace ocellus {

struct DeviceDiscovery {
    std::vector<DeviceInfo> devices;
    std::vector<std::string> warnings; ///< Of drivers that were left out
    std::vector<std::string> advice;   ///< Why there is no device, or no GPU, as far as can be told
};

enum class ProbePolicy { UseCache, Always };

/// Tries each driver in a child process, and then loads those that survived. It must come before any other OpenCL call.
DeviceDiscovery discoverDevices(ProbePolicy policy = ProbePolicy::UseCache);

struct DeviceChoice {
    std::vector<DeviceInfo> devices; ///< The best first
    std::vector<std::string> warnings;
};

/// As chooseDevices, but "auto" and "all" pass over a device that fails its self-test. One that is named is never
/// replaced. Errors carry the census's advice.
DeviceChoice chooseWorkingDevices(const DeviceDiscovery& discovery, std::string_view spec);

/// One line after another, each after a line break.
std::string asLines(std::span<const std::string> lines);

} // namespace ocellus
