#pragma once

#include "engine/cl/device_info.h"
#include "engine/run/job.h"

namespace ocellus {

class Executor;

/// Executors that share a job: each frame goes to the device that is free, and the results come in order.
class MultiDeviceExecutor {
public:
    // NOLINTNEXTLINE(google-explicit-constructor): one executor is a fleet.
    MultiDeviceExecutor(Executor& only) : executors_{&only} {}

    /// The best first. They must outlive it.
    explicit MultiDeviceExecutor(std::vector<Executor*> executors) : executors_(std::move(executors)) {}

    /// A result's or a span's `device` is a place among these.
    std::vector<DeviceInfo> devices() const;

    /// As Executor::run. The frames of a device that fails go to the others, with a warning, unless it was the last.
    /// A volume stays on the first device.
    bool run(Job job, const std::function<void(const std::string&)>& onWarning = {}) const;

private:
    std::vector<Executor*> executors_;
};

} // namespace ocellus
