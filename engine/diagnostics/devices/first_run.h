#pragma once

#include "engine/diagnostics/devices/device_discovery.h"

#include <functional>
#include <set>
#include <stop_token>

namespace ocellus::devices {

/// Like chooseWorkingDevices(), but each device must also pass the self-test of these kernel families. Families not
/// passed before are tested now, which may take a minute. Returns nullopt if stopped.
std::optional<DeviceChoice> chooseTestedDevices(DeviceDiscovery discovery, std::string_view spec,
                                                const std::set<std::size_t>& families, const std::stop_token& stop,
                                                const std::function<void(int done, int total)>& onProgress);

} // namespace ocellus::devices
