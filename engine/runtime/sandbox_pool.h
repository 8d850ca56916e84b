#pragma once

#include "engine/base/task_queue.h"
#include "engine/sandbox/sandbox.h"

#include <map>

namespace ocellus::runtime {

/// One Sandbox per user-kernel step, each with a thread that waits for it. Previews get separate sandboxes, so that one
/// that hangs or writes to an array cannot affect an export.
class SandboxPool {
public:
    struct Entry {
        Entry(const opencl::DeviceInfo& device, const std::function<void()>& wake) : sandbox(device), worker(1, wake) {}

        sandbox::Sandbox sandbox; ///< Use it only on `worker`
        TaskQueue worker;
    };

    SandboxPool(opencl::DeviceInfo device, std::function<void()> wake)
        : device_(std::move(device)), wake_(std::move(wake))
    {
    }

    Entry& entryFor(int stepIndex, bool isPreview)
    {
        return entries_.try_emplace({stepIndex, isPreview}, device_, wake_).first->second;
    }

    sandbox::KernelArrayCache arrays;

private:
    opencl::DeviceInfo device_;
    std::function<void()> wake_;
    std::map<std::pair<int, bool>, Entry> entries_;
};

} // namespace ocellus::runtime
