#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/ipc_message.h"

#include <stop_token>

namespace ocellus {

struct DeviceSpeed {
    double bytesPerSecond = 0; ///< Read and written, in a copy of 64 MiB
    double launchSeconds = 0;  ///< To enqueue the smallest kernel, and see it complete
};

/// Measures it in a child process, which takes a few seconds, and keeps the figures. Throws if the device fails.
DeviceSpeed measureSpeed(const DeviceInfo& device, const std::stop_token& stop = {});

/// As it was last measured.
std::optional<DeviceSpeed> cachedSpeedOf(const DeviceInfo& device);

/// The child's side.
IpcMessage serveSpeedTest(IpcMessage& request);

} // namespace ocellus
