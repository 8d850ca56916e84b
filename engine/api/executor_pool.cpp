#include "engine/api/executor_pool.h"

#include "engine/diagnostics/devices/first_run.h"
#include "engine/diagnostics/devices/kernel_families.h"

namespace ocellus::api {

const ocellus::devices::DeviceDiscovery& discoveredDevices()
{
    static const ocellus::devices::DeviceDiscovery discovery = ocellus::devices::discoverDevices();
    return discovery;
}

ExecutorPool::ExecutorPool(std::string deviceSpec, std::optional<std::size_t> memoryLimit)
    : deviceSpec_(std::move(deviceSpec)), memoryLimit_(memoryLimit)
{
}

ExecutorPool::Lease ExecutorPool::acquire(const pipeline::Pipeline& pipeline, Use use, const std::stop_token& stop)
{
    const std::set<std::size_t> families = ocellus::devices::familiesOf(pipeline);
    Lease lease;
    std::unique_lock lock(mutex_);
    if (!chosen_.contains(families)) {
        lock.unlock(); // The self-test may take a minute.
        const std::optional<ocellus::devices::DeviceChoice> choice = ocellus::devices::chooseTestedDevices(
            discoveredDevices(), deviceSpec_, families, stop, [](int /*done*/, int /*total*/) {});
        if (!choice)
            return lease;
        lease.warnings = choice->warnings;
        lock.lock();
        chosen_[families] = choice->devices;
    }
    for (const opencl::DeviceInfo& device : chosen_[families])
        lease.executors.push_back(executorFor(device, use));
    return lease;
}

std::shared_ptr<runtime::Executor> ExecutorPool::executorFor(const opencl::DeviceInfo& device, Use use)
{
    for (const Entry& entry : entries_) {
        if (entry.use == use && entry.executor->device().index == device.index &&
            (use == Use::Shared || entry.executor.use_count() == 1))
            return entry.executor;
    }
    entries_.push_back({std::make_shared<runtime::Executor>(device), use});
    entries_.back().executor->limitMemory(memoryLimit_);
    return entries_.back().executor;
}

void ExecutorPool::clear()
{
    const std::scoped_lock lock(mutex_);
    entries_.clear();
}

} // namespace ocellus::api
