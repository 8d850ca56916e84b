#pragma once

#include "engine/devices/device_discovery.h"

#include <functional>
#include <set>
#include <stop_token>

namespace ocellus {

/// As chooseWorkingDevices, but each device must also pass these families of the self-test. Those that it has not
/// passed before are run now, which may take a minute. None if it was stopped.
std::optional<DeviceChoice> chooseTestedDevices(DeviceDiscovery discovery, std::string_view spec,
                                                const std::set<std::size_t>& families, const std::stop_token& stop,
                                                const std::function<void(int done, int total)>& onProgress);

} // namespace ocellus
