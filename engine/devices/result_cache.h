#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/ipc_message.h"

// What child processes found out, kept in the user's cache so that a start need not wait for it again.

namespace ocellus {

/// None if there is none, or it is damaged.
std::optional<IpcMessage> loadCachedResult(const std::string& key);

/// A cache that cannot be written only costs time.
void storeCachedResult(const std::string& key, const IpcMessage& record);

/// For what holds as long as the machine has this device and driver.
std::string deviceCacheKey(const DeviceInfo& device, std::string_view topic);

/// For what holds until the machine restarts, a library is installed or the environment changes. Any variable may steer
/// a driver.
std::string environmentCacheKey();

} // namespace ocellus
