#include "engine/base/task_queue.h"

#include "engine/base/thread_pool.h"

#include <algorithm>

namespace ocellus::inline base {
namespace {

thread_local int runningSlot = 0;

} // namespace

TaskQueue::TaskQueue(int concurrency, std::function<void()> afterEach)
    : afterEach_(std::move(afterEach)), isSlotBusy_(concurrency)
{
}

void TaskQueue::waitForAll()
{
    std::unique_lock lock(mutex_);
    slotFreed_.wait(lock, [this] { return std::ranges::count(isSlotBusy_, true) == 0; });
}

void TaskQueue::post(std::function<void()> task)
{
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    if (const auto freeSlot = std::find(isSlotBusy_.begin(), isSlotBusy_.end(), false); freeSlot != isSlotBusy_.end()) {
        runOnThreadPool([this, slot = static_cast<int>(freeSlot - isSlotBusy_.begin())] { drain(slot); });
        *freeSlot = true;
    }
}

int TaskQueue::currentSlot()
{
    return runningSlot;
}

void TaskQueue::drain(int slot)
{
    runningSlot = slot;
    std::unique_lock lock(mutex_);
    while (!tasks_.empty()) {
        std::function<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
        if (afterEach_)
            afterEach_();
        task = nullptr; // What it captured may post a task as it is destroyed.
        lock.lock();
    }
    isSlotBusy_[slot] = false;
    slotFreed_.notify_all();
}

} // namespace ocellus::inline base
