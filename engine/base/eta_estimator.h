#pragma once

#include "engine/base/span.h"

#include <deque>
#include <optional>

namespace ocellus::inline base {

/// Estimates the time left from the recent rate of progress, so a slow start (such as compiling) is soon forgotten.
class EtaEstimator {
public:
    /// None until there is enough data. If `done` decreases, the estimate starts over.
    std::optional<std::chrono::seconds> timeLeft(int done, int total, Clock::time_point now = Clock::now());

private:
    struct Checkpoint {
        Clock::time_point time;
        int done = 0;
    };

    std::deque<Checkpoint> checkpoints_;
};

} // namespace ocellus::inline base
