#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace ocellus::inline base {

/// Starts tasks in FIFO order on the thread pool that all queues share. A serial queue, with a concurrency of 1, also
/// finishes them in that order. A task may block, since the pool grows on demand. The destructor waits for all tasks.
class TaskQueue {
public:
    TaskQueue() : TaskQueue(1) {}

    /// `afterEach` runs after each task, on its thread, when its result is already available.
    explicit TaskQueue(int concurrency, std::function<void()> afterEach = {});
    ~TaskQueue() { waitForAll(); }
    TaskQueue(const TaskQueue&) = delete;
    TaskQueue& operator=(const TaskQueue&) = delete;

    template <typename Task>
    auto run(Task task)
    {
        auto packaged = std::make_shared<std::packaged_task<std::invoke_result_t<Task>()>>(std::move(task));
        auto future = packaged->get_future();
        post([packaged] { (*packaged)(); });
        return future;
    }

    /// For a task that throws nothing and has no result.
    void post(std::function<void()> task);

    /// Blocks until no task is queued or running.
    void waitForAll();

    /// Called from a task: an index below its queue's concurrency, unique among that queue's running tasks.
    static int currentSlot();

private:
    void drain(int slot);

    std::function<void()> afterEach_;
    std::mutex mutex_;
    std::condition_variable slotFreed_;
    std::deque<std::function<void()>> tasks_;
    std::vector<bool> isSlotBusy_;
};

template <typename Future>
bool isReady(const Future& future)
{
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

} // namespace ocellus::inline base
