#pragma once

#include "engine/base/span.h"

#include <functional>
#include <optional>

namespace ocellus::bench {

/// Statistics of repeated runs, in milliseconds.
struct Timing {
    int runs = 0;
    double median = 0, min = 0, p95 = 0;
};

/// Runs once and returns the time that it measured, or nullopt if cancelled.
using TimedRun = std::function<std::optional<Clock::duration>()>;

/// Warms up for 0.1 s, and then repeats the run for 0.5 s of wall time, at most 500 times. Slow runs get up to 3 s to
/// reach 5 repeats. Returns nullopt if a run was cancelled.
std::optional<Timing> timeRepeatedly(const TimedRun& run);

} // namespace ocellus::bench
