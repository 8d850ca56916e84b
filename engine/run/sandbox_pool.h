#pragma once

#include "engine/core/worker_pool.h"
#include "engine/sandbox/sandbox.h"

#include <map>

namespace ocellus {

/// A sandbox for each kernel step, with a thread to wait for it. Previews have their own, so that one that hangs or
/// writes to an array cannot touch an export.
class SandboxPool {
public:
    struct Entry {
        Entry(const DeviceInfo& device, const std::function<void()>& wake) : sandbox(device), worker(1, wake) {}

        Sandbox sandbox; ///< Only for the worker
        WorkerPool worker;
    };

    SandboxPool(DeviceInfo device, std::function<void()> wake) : device_(std::move(device)), wake_(std::move(wake)) {}

    Entry& entryFor(int place, bool isPreview)
    {
        return entries_.try_emplace({place, isPreview}, device_, wake_).first->second;
    }

    KernelArrayCache arrays;

private:
    DeviceInfo device_;
    std::function<void()> wake_;
    std::map<std::pair<int, bool>, Entry> entries_;
};

} // namespace ocellus
