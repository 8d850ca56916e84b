#pragma once

#include "engine/cl/device.h"
#include "engine/core/error.h"
#include "engine/ops/operation.h"

#include <list>
#include <optional>

namespace ocellus {

/// Shares a device's memory out, before any is taken. Volumes hold theirs for long, and work claims from what they
/// leave, first come first served.
class MemoryBudget {
public:
    explicit MemoryBudget(Device& device);

    /// The person's cap. With none, a little is left to the driver and the screen.
    void setLimit(std::optional<std::size_t> limit);
    std::optional<std::size_t> limit() const { return limit_; }

    std::size_t cap() const { return cap_; }

    /// What the volumes leave.
    std::size_t available() const { return cap_ - std::min(cap_, persistentBytes_); }

    /// By all claims, whether granted or waiting.
    std::size_t claimed() const;

    bool allows(const MemoryNeed& need) const;

    /// The device has refused an allocation, so the cap falls well below what is now claimed, until the next
    /// setLimit().
    void lowerCap();

    /// For work that would not fit even with no volume on the device.
    Error outOfMemoryError(const MemoryNeed& need, const Footprint& footprint) const;

    /// A buffer that is no longer room for work, until it is dropped. Null if the device refuses it.
    DeviceBuffer allocatePersistent(std::size_t bytes);

    class Claim {
    public:
        Claim(MemoryBudget& budget, std::size_t bytes);
        ~Claim() { budget_.claims_.erase(place_); }
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;

        bool isGranted() const;

    private:
        MemoryBudget& budget_;
        std::list<std::size_t>::iterator place_;
    };

private:
    void setCap(std::size_t bytes);

    Device& device_;
    std::optional<std::size_t> limit_;
    std::size_t cap_ = 0;
    std::size_t persistentBytes_ = 0;
    std::list<std::size_t> claims_;
};

/// The cap that holds on a device under the person's limit.
std::size_t memoryCapOf(const DeviceInfo& device, std::optional<std::size_t> limit);

} // namespace ocellus
