#pragma once

#include "engine/opencl/device_info.h"

namespace ocellus::devices {

/// The OpenCL devices that were found, and any problems with their drivers.
struct DeviceDiscovery {
    std::vector<opencl::DeviceInfo> devices;
    std::vector<std::string> warnings; ///< About drivers that were excluded
    std::vector<std::string> advice;   ///< Likely reasons why there is no device, or no GPU
};

enum class ProbePolicy { UseCache, Always };

/// Probes each driver in a worker process, then loads those that did not crash or hang. Call it before any other OpenCL
/// call.
DeviceDiscovery discoverDevices(ProbePolicy policy = ProbePolicy::UseCache);

/// The devices selected for a run.
struct DeviceChoice {
    std::vector<opencl::DeviceInfo> devices; ///< Best first
    std::vector<std::string> warnings;
};

/// Like chooseDevices(), but "auto" and "all" skip devices that fail their self-test. An explicitly named device is
/// never replaced. Errors include the discovery's advice.
DeviceChoice chooseWorkingDevices(const DeviceDiscovery& discovery, std::string_view spec);

/// Concatenates the lines, each preceded by a newline.
std::string asLines(std::span<const std::string> lines);

} // namespace ocellus::devices
