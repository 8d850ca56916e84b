#pragma once

#include "engine/base/task_queue.h"

namespace ocellus::inline base {

/// Runs tasks that have two parts: the first parts in parallel, and the second parts one at a time, in the order of
/// submission. After a part has thrown, no later second part runs. The destructor drops what has not started.
class OrderedQueue {
public:
    using InOrder = std::function<void()>;
    using InParallel = std::function<InOrder()>;

    /// The unfinished tasks hold at most about `maxBytes`. With a concurrency of 0, each task runs at once on the
    /// thread that submits it, and its error is thrown there.
    OrderedQueue(int concurrency, std::size_t maxBytes);
    ~OrderedQueue();
    OrderedQueue(const OrderedQueue&) = delete;
    OrderedQueue& operator=(const OrderedQueue&) = delete;

    /// Submits a task that holds `bytes`, and then blocks until there is room for another. Throws the first error of
    /// any task.
    void push(std::size_t bytes, InParallel task);

    /// Submits a task with only a second part. It neither blocks nor throws.
    void pushInOrder(InOrder task);

    /// Waits for all tasks, and throws the first error.
    void finish();

private:
    bool isAbandoned();

    bool runsInline_;
    std::size_t maxTasks_, maxBytes_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t tasks_ = 0, bytes_ = 0;
    std::exception_ptr error_;
    bool isClosing_ = false;
    TaskQueue parallel_, serial_;
};

} // namespace ocellus::inline base
