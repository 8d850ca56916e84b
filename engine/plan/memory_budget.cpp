#include "engine/plan/memory_budget.h"

#include "engine/base/text.h"
#include "engine/platform/host_limits.h"

#include <numeric>

namespace ocellus::plan {
namespace {

/// Kernels index floats with an int.
std::size_t largestBufferOn(const opencl::DeviceInfo& device)
{
    return std::min(device.maxAllocation, sizeof(float) * std::numeric_limits<int>::max());
}

} // namespace

std::size_t memoryCapOf(const opencl::DeviceInfo& device, std::optional<std::size_t> limit)
{
    const std::size_t cap = std::min(limit.value_or(device.memory), device.memory - device.memory / 8);
    // Buffers in shared host memory count against the cgroup limit, which the driver ignores. Leave room for the frames
    // on the host too.
    const platform::HostMemory host = platform::hostMemory();
    return device.sharesHostMemory && host.isCgroupLimit ? std::min({cap, limit.value_or(host.bytes / 2), host.bytes})
                                                         : cap;
}

MemoryBudget::MemoryBudget(opencl::Device& device) : device_(device)
{
    setLimit(std::nullopt);
}

void MemoryBudget::setLimit(std::optional<std::size_t> limit)
{
    limit_ = limit;
    setCap(memoryCapOf(device_.info(), limit));
}

void MemoryBudget::setCap(std::size_t bytes)
{
    cap_ = bytes;
    device_.setMemoryCap(bytes);
}

std::size_t MemoryBudget::claimed() const
{
    return std::reduce(claims_.begin(), claims_.end());
}

bool MemoryBudget::allows(const opencl::MemoryNeed& need) const
{
    return need.total <= available() && need.largest <= largestBufferOn(device_.info());
}

void MemoryBudget::lowerCap()
{
    setCap(std::min(cap_, persistentBytes_) + std::min(available(), claimed()) / 3 * 2);
}

Error MemoryBudget::outOfMemoryError(const opencl::MemoryNeed& need, const ops::Footprint& footprint) const
{
    const std::string_view lead = footprint.needsFullImage ? "since it cannot be cut into tiles" : "even in tiles";
    const opencl::DeviceInfo& device = device_.info();
    if (need.largest > largestBufferOn(device)) {
        return {ErrorKind::Device,
                "{}, this needs {} in one piece, and the OpenCL device allows {}. Try another device.", lead,
                formatBytes(need.largest), formatBytes(largestBufferOn(device))};
    }
    if (cap_ == limit_) {
        constexpr std::size_t mebibyte = 1 << 20;
        return {ErrorKind::Usage,
                "{}, this needs {} of device memory, and the limit is {}. Raise it to {}M or more.",
                lead,
                formatBytes(need.total),
                formatBytes(cap_),
                ceilDiv(need.total, mebibyte)};
    }
    return {ErrorKind::Device,
            "{}, this needs {} of memory, and the OpenCL device has only {} available. Close other programs "
            "that use it, or choose another device.",
            lead, formatBytes(need.total), formatBytes(cap_)};
}

opencl::DeviceBuffer MemoryBudget::allocatePersistent(std::size_t bytes)
{
    try {
        return counted(device_.persistentBuffer(bytes), bytes);
    } catch (const OutOfDeviceMemory&) {
        return nullptr;
    }
}

opencl::DeviceBuffer MemoryBudget::counted(const opencl::DeviceBuffer& buffer, std::size_t bytes)
{
    persistentBytes_ += bytes;
    return {buffer.get(), [this, buffer, bytes](opencl::BufferObject* /*kept*/) { persistentBytes_ -= bytes; }};
}

MemoryBudget::Claim::Claim(MemoryBudget& budget, std::size_t bytes)
    : budget_(budget), position_(budget.claims_.insert(budget.claims_.end(), bytes))
{
}

bool MemoryBudget::Claim::isGranted() const
{
    // The oldest claim is always granted, so that a lowered cap cannot cause a deadlock.
    return position_ == budget_.claims_.begin() ||
           std::reduce(budget_.claims_.begin(), std::next(position_)) <= budget_.available();
}

} // namespace ocellus::plan
