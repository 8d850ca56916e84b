#pragma once

#include "engine/opencl/device_info.h"

#include <optional>
#include <string>

// A disk cache for driver probes, self-tests and speed measurements, so that start-up need not repeat them.

namespace ocellus::devices {

/// Returns nullopt if the entry is missing or corrupt.
std::optional<std::string> loadCachedResult(const std::string& key);

/// Ignores write errors, since a missing entry only costs time.
void storeCachedResult(const std::string& key, const std::string& record);

/// The key for a result that is valid as long as the machine has this device and driver.
std::string deviceCacheKey(const opencl::DeviceInfo& device, std::string_view topic);

/// The key for a result that is valid until the machine reboots, a library is installed or the environment changes. Any
/// environment variable may affect a driver.
std::string environmentCacheKey();

} // namespace ocellus::devices
