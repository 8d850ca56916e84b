#pragma once

#include "engine/core/worker_pool.h"
#include "engine/sandbox/sandbox.h"

#include <map>

namespace ocellus {

/// A sandbox for each kernel step, with a thread to wait for it. Previews have their own, so that one that hangs or
/// writes to an array cannot touch an export.
class KernelRooms {
public:
    struct Room {
        Room(const DeviceInfo& device, const std::function<void()>& wake) : sandbox(device), worker(1, wake) {}

        Sandbox sandbox; ///< Only for the worker
        WorkerPool worker;
    };

    KernelRooms(DeviceInfo device, std::function<void()> wake) : device_(std::move(device)), wake_(std::move(wake)) {}

    Room& roomFor(int place, bool isPreview)
    {
        return rooms_.try_emplace({place, isPreview}, device_, wake_).first->second;
    }

    KernelArrays arrays;

private:
    DeviceInfo device_;
    std::function<void()> wake_;
    std::map<std::pair<int, bool>, Room> rooms_;
};

} // namespace ocellus
