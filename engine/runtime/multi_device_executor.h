#pragma once

#include "engine/opencl/device_info.h"
#include "engine/runtime/job.h"

namespace ocellus::runtime {

class Executor;

/// Runs one job on several executors. Each frame goes to a free device, and results are delivered in order.
class MultiDeviceExecutor {
public:
    // NOLINTNEXTLINE(google-explicit-constructor): one executor can stand for several.
    MultiDeviceExecutor(Executor& only) : executors_{&only} {}

    /// Best device first. The executors must outlive this object.
    explicit MultiDeviceExecutor(std::vector<Executor*> executors) : executors_(std::move(executors)) {}

    /// The `device` of a result or span is an index into this list.
    std::vector<opencl::DeviceInfo> devices() const;

    /// Like Executor::run(). If a device fails and others remain, they take over its frames, with a warning. A job with
    /// a volume runs on the first device only.
    bool run(Job job, const std::function<void(const std::string&)>& onWarning = {}) const;

private:
    std::vector<Executor*> executors_;
};

} // namespace ocellus::runtime
