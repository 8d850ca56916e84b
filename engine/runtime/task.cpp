#include "engine/runtime/task.h"

namespace ocellus::runtime {

Task::~Task()
{
    if (handle_)
        handle_.destroy();
}

bool Task::advance()
{
    if (isDone())
        return false;
    const promise_type& state = handle_.promise();
    if (state.inner_) {
        const bool moved = state.inner_->advance();
        if (!state.inner_->isDone())
            return moved;
    } else if (!state.event_.hasEnded() || (state.condition_ && !state.condition_())) {
        return false;
    }
    handle_.resume();
    return true;
}

void Task::rethrow() const
{
    if (const std::exception_ptr error = handle_.promise().error_)
        std::rethrow_exception(error);
}

opencl::Event Task::awaitedEvent() const
{
    const promise_type& state = handle_.promise();
    return state.inner_ ? state.inner_->awaitedEvent() : state.event_;
}

bool TaskGroup::advance()
{
    // Commands finish almost in order and status queries are slow, so skip those after an unfinished one.
    bool moved = false;
    opencl::Event unfinished;
    for (auto member = members_.begin(); member != members_.end();) {
        if (const opencl::Event awaited = member->awaitedEvent(); !awaited || awaited.isOlderThan(unfinished)) {
            const bool hasMoved = member->advance();
            moved |= hasMoved;
            if (awaited && !hasMoved)
                unfinished = awaited;
        }
        member->rethrow();
        member = member->isDone() ? members_.erase(member) : std::next(member);
    }
    return moved;
}

opencl::Event TaskGroup::awaitedEvent() const
{
    opencl::Event oldest;
    for (const Task& member : members_) {
        if (const opencl::Event event = member.awaitedEvent(); event.isOlderThan(oldest))
            oldest = event;
    }
    return oldest;
}

void TaskGroup::cancelAll()
{
    while (!members_.empty())
        members_.pop_back();
}

} // namespace ocellus::runtime
