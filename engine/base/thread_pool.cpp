#include "engine/base/thread_pool.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace ocellus::inline base {
namespace {

class ThreadPool {
public:
    void start(std::function<void()> task)
    {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) {
            std::thread(&ThreadPool::work, this, std::move(task)).detach();
            return;
        }
        // The thread that ran last has the warmest cache and allocator.
        idle_.back()->task = std::move(task);
        idle_.back()->assigned.notify_one();
        idle_.pop_back();
    }

private:
    struct IdleThread {
        std::function<void()> task;
        std::condition_variable assigned;
    };

    void work(std::function<void()> task)
    {
        IdleThread self;
        while (true) {
            std::exchange(task, nullptr)();
            std::unique_lock lock(mutex_);
            idle_.push_back(&self);
            self.assigned.wait(lock, [&self] { return self.task != nullptr; });
            task = std::exchange(self.task, nullptr);
        }
    }

    std::mutex mutex_;
    std::vector<IdleThread*> idle_;
};

} // namespace

void runOnThreadPool(std::function<void()> task)
{
    // Never destroyed, since static objects may still post tasks at exit.
    static auto& pool = *new ThreadPool;
    pool.start(std::move(task));
}

} // namespace ocellus::inline base
