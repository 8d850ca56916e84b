#include "engine/base/ordered_queue.h"

#include <utility>

namespace ocellus::inline base {

// The extra tasks keep the threads busy while the oldest task is in its second part.
OrderedQueue::OrderedQueue(int concurrency, std::size_t maxBytes)
    : runsInline_(concurrency == 0), maxTasks_(concurrency + concurrency / 4 + 1), maxBytes_(maxBytes),
      parallel_(concurrency)
{
}

OrderedQueue::~OrderedQueue()
{
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
}

bool OrderedQueue::isAbandoned()
{
    const std::scoped_lock lock(mutex_);
    return error_ || isClosing_;
}

void OrderedQueue::push(std::size_t bytes, InParallel task)
{
    if (runsInline_) {
        task()();
        return;
    }
    std::unique_lock lock(mutex_);
    ++tasks_;
    bytes_ += bytes;
    lock.unlock();

    // A shared future would keep the task's data alive after its second part.
    auto first = std::make_shared<std::future<InOrder>>(parallel_.run([this, task = std::move(task)]() mutable {
        return isAbandoned() ? InOrder([] {}) : std::exchange(task, {})();
    }));
    pushInOrder([this, bytes, first = std::move(first)] {
        first->get()();
        const std::scoped_lock finished(mutex_);
        --tasks_;
        bytes_ -= bytes;
        changed_.notify_all();
    });

    lock.lock();
    changed_.wait(lock, [&] { return error_ || tasks_ == 0 || (tasks_ < maxTasks_ && bytes_ + bytes <= maxBytes_); });
    if (error_)
        std::rethrow_exception(error_);
}

void OrderedQueue::pushInOrder(InOrder task)
{
    if (runsInline_) {
        task();
        return;
    }
    serial_.post([this, task = std::move(task)] {
        try {
            if (!isAbandoned())
                task();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            error_ = std::current_exception();
            changed_.notify_all();
        }
    });
}

void OrderedQueue::finish()
{
    serial_.waitForAll();
    parallel_.waitForAll();
    const std::scoped_lock lock(mutex_);
    if (error_)
        std::rethrow_exception(error_);
}

} // namespace ocellus::inline base
