#pragma once

#include "engine/base/error.h"
#include "engine/opencl/device_info.h"

#include <optional>
#include <stop_token>

namespace ocellus::devices {

/// A device's measured memory bandwidth and launch latency.
struct DeviceSpeed {
    double bytesPerSecond = 0; ///< Bytes read plus bytes written, in a 64 MiB copy
    double launchSeconds = 0;  ///< From enqueuing a minimal kernel to its completion

    void serialize(auto& archive) { archive(bytesPerSecond, launchSeconds); }
};

/// Measures the speed in a worker process and caches it. Takes a few seconds. Throws if the device fails.
DeviceSpeed measureSpeed(const opencl::DeviceInfo& device, const std::stop_token& stop = {});

/// The last measured speed, if any.
std::optional<DeviceSpeed> cachedSpeedOf(const opencl::DeviceInfo& device);

} // namespace ocellus::devices
