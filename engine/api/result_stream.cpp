#include "engine/api/result_stream.h"

namespace ocellus::api {

void ResultStream::State::push(Result result)
{
    constexpr std::size_t maxWaiting = 2;
    std::unique_lock lock(mutex);
    if (changed.wait(lock, stop.get_token(), [this] { return results.size() < maxWaiting; }) && !isCancelled)
        results.push_back(std::move(result));
    changed.notify_all();
}

void ResultStream::State::end(std::optional<Result> last, std::exception_ptr failure)
{
    std::unique_lock lock(mutex);
    if (last && !isCancelled)
        results.push_back(std::move(*last));
    error = std::move(failure);
    hasEnded = true;
    lock.unlock();
    changed.notify_all();
}

ResultStream::~ResultStream()
{
    if (state_)
        cancel();
}

std::optional<Result> ResultStream::next()
{
    std::unique_lock lock(state_->mutex);
    state_->changed.wait(lock, [this] { return state_->isReady(); });
    if (state_->results.empty()) {
        if (state_->error && !state_->isCancelled)
            std::rethrow_exception(state_->error);
        return std::nullopt;
    }
    Result result = std::move(state_->results.front());
    state_->results.pop_front();
    state_->changed.notify_all();
    return result;
}

bool ResultStream::waitFor(std::chrono::milliseconds limit) const
{
    std::unique_lock lock(state_->mutex);
    return state_->changed.wait_for(lock, limit, [this] { return state_->isReady(); });
}

void ResultStream::cancel()
{
    std::unique_lock lock(state_->mutex);
    state_->isCancelled = true;
    state_->results.clear();
    lock.unlock();
    state_->stop.request_stop();
}

} // namespace ocellus::api
