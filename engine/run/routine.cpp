#include "engine/run/routine.h"

namespace ocellus {

Routine::~Routine()
{
    if (handle_)
        handle_.destroy();
}

bool Routine::advance()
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

void Routine::rethrow() const
{
    if (const std::exception_ptr error = handle_.promise().error_)
        std::rethrow_exception(error);
}

Event Routine::awaitedEvent() const
{
    const promise_type& state = handle_.promise();
    return state.inner_ ? state.inner_->awaitedEvent() : state.event_;
}

bool Crew::advance()
{
    // Commands end nearly in order, and asking the driver takes time. So it is not asked past one that has not ended.
    bool moved = false;
    bool deviceIsBusy = false;
    for (auto member = members_.begin(); member != members_.end();) {
        const bool awaitsDevice = bool(member->awaitedEvent());
        if (!awaitsDevice || !deviceIsBusy) {
            const bool hasMoved = member->advance();
            moved |= hasMoved;
            deviceIsBusy |= awaitsDevice && !hasMoved;
        }
        member->rethrow();
        member = member->isDone() ? members_.erase(member) : std::next(member);
    }
    return moved;
}

Event Crew::awaitedEvent() const
{
    for (const Routine& member : members_) {
        if (Event event = member.awaitedEvent())
            return event;
    }
    return {};
}

void Crew::dismiss()
{
    while (!members_.empty())
        members_.pop_back();
}

} // namespace ocellus
