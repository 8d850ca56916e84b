#pragma once

#include "engine/base/span.h"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct _cl_event; // NOLINT(bugprone-reserved-identifier): OpenCL's own name

namespace ocellus::opencl {

/// The profiling timestamps of a command, in nanoseconds on the device's clock.
struct DeviceTimes {
    std::int64_t queued = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t submitted = 0;
};

/// A shared handle to the OpenCL event of one command. An empty Event counts as complete.
class Event {
public:
    Event() = default;

    /// Takes ownership of the caller's reference.
    explicit Event(_cl_event* event);

    explicit operator bool() const { return event_ != nullptr; }
    _cl_event* handle() const { return event_.get(); }

    /// Whether it was enqueued before the other. An empty Event comes after all.
    bool isOlderThan(const Event& other) const { return sequence_ < other.sequence_; }

    /// Throws if the command failed.
    bool isComplete() const;

    /// Whether the command has completed or failed.
    bool hasEnded() const noexcept;

    /// Blocks until the command has completed or failed.
    void wait() const noexcept;

    /// All zero if the driver provides no timestamps.
    DeviceTimes times() const;

private:
    /// Returns CL_EVENT_COMMAND_EXECUTION_STATUS.
    int queryStatus() const noexcept;

    std::shared_ptr<_cl_event> event_;
    std::uint64_t sequence_ = UINT64_MAX;
    mutable bool isSeenComplete_ = false; ///< Cached, to avoid querying the driver again
};

/// A timeline span with its device timestamps. `span.start` is the host's time just before the command was enqueued.
struct TimedCommand {
    Span span;
    DeviceTimes times;
};

/// Converts one frame's timestamps from the device's clock to the host's. All commands had ended by `seenComplete`. The
/// clock offset is estimated anew for each frame, so drift does not accumulate.
std::vector<Span> onHostClock(std::span<const TimedCommand> commands, Clock::time_point seenComplete);

} // namespace ocellus::opencl
