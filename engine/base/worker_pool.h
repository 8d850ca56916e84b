#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace ocellus::inline base {

/// A thread pool that starts tasks in FIFO order. With one thread, tasks also finish in that order. The destructor
/// waits for all tasks.
class WorkerPool {
public:
    /// `afterEach` runs on the worker once a task's future is ready.
    explicit WorkerPool(int threads, std::function<void()> afterEach = {});
    ~WorkerPool();
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;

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

    /// The calling worker's index in its pool.
    static int currentThread();

private:
    void work(int number);

    std::function<void()> afterEach_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> tasks_;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

template <typename Future>
bool isReady(const Future& future)
{
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

} // namespace ocellus::inline base
