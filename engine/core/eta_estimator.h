#pragma once

#include "engine/core/span.h"

#include <deque>
#include <optional>

namespace ocellus {

/// Tells how long is left of some work, by its recent pace. So a slow start, such as compiling, is soon forgotten.
class EtaEstimator {
public:
    /// None until there is enough to go by. If `done` has fallen, the work is taken to be new.
    std::optional<std::chrono::seconds> timeLeft(int done, int total, Clock::time_point now = Clock::now());

private:
    struct Mark {
        Clock::time_point time;
        int done = 0;
    };

    std::deque<Mark> marks_;
};

} // namespace ocellus
