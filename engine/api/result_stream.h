#pragma once

#include <ocellus/ocellus.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stop_token>

namespace ocellus::api {

/// The bounded queue between a run and the ResultStream that takes its results.
struct ResultStream::State {
    /// Blocks while the queue is full, unless the run is stopped.
    void push(Result result);

    /// Called once, when the run has released all that it held.
    void end(std::optional<Result> last, std::exception_ptr failure);

    bool isReady() const { return hasEnded || !results.empty(); }

    std::stop_source stop;
    std::mutex mutex;
    std::condition_variable_any changed;
    std::deque<Result> results;
    std::exception_ptr error;
    bool hasEnded = false, isCancelled = false;
};

} // namespace ocellus::api
