#pragma once

#include "engine/core/span.h"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct _cl_event; // NOLINT(bugprone-reserved-identifier): OpenCL's own name

namespace ocellus {

/// A command's times in nanoseconds on the device's own clock.
struct DeviceTimes {
    std::int64_t queued = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t submitted = 0;
};

/// The end of one enqueued command. An empty Event counts as complete.
class Event {
public:
    Event() = default;

    /// Takes over the caller's reference.
    explicit Event(_cl_event* event);

    explicit operator bool() const { return event_ != nullptr; }
    _cl_event* handle() const { return event_.get(); }

    /// Throws if the command failed.
    bool isComplete() const;

    /// In whatever way.
    bool hasEnded() const noexcept;

    /// Returns when the command has ended, in whatever way.
    void wait() const noexcept;

    /// Zeros if the driver gives none.
    DeviceTimes times() const;

private:
    /// OpenCL's status of the command.
    int queryStatus() const noexcept;

    std::shared_ptr<_cl_event> event_;
    mutable bool isSeenComplete_ = false; ///< Saves asking the driver again
};

/// A span whose `start` is, for now, the host's time just before its command was enqueued.
struct TimedCommand {
    Span span;
    DeviceTimes times;
};

/// Moves one frame's commands from the device's clock to the host's. All had ended by `seenComplete`. The clocks are
/// matched afresh for each frame, so their drift never adds up.
std::vector<Span> onHostClock(std::span<const TimedCommand> commands, Clock::time_point seenComplete);

} // namespace ocellus
