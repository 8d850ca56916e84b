#include "engine/base/worker_pool.h"

namespace ocellus::inline base {
namespace {

thread_local int threadNumber = 0;

} // namespace

WorkerPool::WorkerPool(int threads, std::function<void()> afterEach) : afterEach_(std::move(afterEach))
{
    for (int number = 0; number < threads; ++number)
        threads_.emplace_back(&WorkerPool::work, this, number);
}

WorkerPool::~WorkerPool()
{
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_)
        thread.join();
}

void WorkerPool::post(std::function<void()> task)
{
    {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(task));
    }
    changed_.notify_one();
}

int WorkerPool::currentThread()
{
    return threadNumber;
}

void WorkerPool::work(int number)
{
    threadNumber = number;
    while (true) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return closing_ || !tasks_.empty(); });
        if (tasks_.empty())
            return;
        const std::function<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();

        task();
        if (afterEach_)
            afterEach_();
    }
}

} // namespace ocellus::inline base
