#pragma once

#include "engine/base/error.h"
#include "engine/opencl/device.h"
#include "engine/ops/operation.h"

#include <list>
#include <optional>

namespace ocellus::plan {

/// Accounts for device memory before it is allocated. Volumes hold persistent allocations; other work claims from the
/// remainder, first come first served.
class MemoryBudget {
public:
    explicit MemoryBudget(opencl::Device& device);

    /// Sets the user's limit. Without one, a little memory is left for the driver and the display.
    void setLimit(std::optional<std::size_t> limit);
    std::optional<std::size_t> limit() const { return limit_; }

    std::size_t cap() const { return cap_; }

    /// The cap minus the persistent allocations.
    std::size_t available() const { return cap_ - std::min(cap_, persistentBytes_); }

    /// The sum of all claims, granted or waiting.
    std::size_t claimed() const;

    bool allows(const opencl::MemoryNeed& need) const;

    /// Call it after an allocation failed. Lowers the cap well below the current claims, until the next setLimit().
    void lowerCap();

    /// The error for work that would not fit even with no volume on the device.
    Error outOfMemoryError(const opencl::MemoryNeed& need, const ops::Footprint& footprint) const;

    /// Allocates a buffer that reduces available() for as long as it lives. Returns null if the allocation fails.
    opencl::DeviceBuffer allocatePersistent(std::size_t bytes);

    /// Likewise, for a buffer of that size that is already allocated.
    opencl::DeviceBuffer counted(const opencl::DeviceBuffer& buffer, std::size_t bytes);

    /// A scoped reservation. It is granted when it is the oldest, or fits together with all older claims.
    class Claim {
    public:
        Claim(MemoryBudget& budget, std::size_t bytes);
        ~Claim() { budget_.claims_.erase(position_); }
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;

        bool isGranted() const;

    private:
        MemoryBudget& budget_;
        std::list<std::size_t>::iterator position_;
    };

private:
    void setCap(std::size_t bytes);

    opencl::Device& device_;
    std::optional<std::size_t> limit_;
    std::size_t cap_ = 0;
    std::size_t persistentBytes_ = 0;
    std::list<std::size_t> claims_;
};

/// The effective memory cap of a device, given the user's limit.
std::size_t memoryCapOf(const opencl::DeviceInfo& device, std::optional<std::size_t> limit);

} // namespace ocellus::plan
