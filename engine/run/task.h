#pragma once

#include "engine/cl/event.h"
#include "engine/core/worker_pool.h"

#include <coroutine>
#include <list>
#include <utility>

namespace ocellus {

/// A coroutine on the engine thread. It pauses where other code would block, so that many frames and jobs can share
/// that thread. It can `co_await` an Event, a future, `until(condition)` or another Routine, and each throws its error
/// there. Destroying a paused routine cancels it.
class [[nodiscard]] Task {
public:
    using Condition = std::function<bool()>;

    class promise_type { // NOLINT(readability-identifier-naming): the language's names
    public:
        // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
        template <typename Finish>
        struct Pause {
            bool isOver;
            Finish finish;

            bool await_ready() const noexcept { return isOver; }
            void await_suspend(std::coroutine_handle<> /*paused*/) const noexcept {}
            auto await_resume() { return finish(); }
        };

        Task get_return_object() { return Task(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() const noexcept { return {}; }
        std::suspend_always final_suspend() const noexcept { return {}; }
        void return_void() const {}
        void unhandled_exception() { error_ = std::current_exception(); }

        auto await_transform(Condition condition)
        {
            condition_ = std::move(condition);
            return pause(condition_(), [this] { condition_ = nullptr; });
        }

        /// It always pauses, so that a run of short commands cannot keep the thread to itself.
        auto await_transform(const Event& event)
        {
            event_ = event;
            return pause(!event, [this] { std::exchange(event_, {}).isComplete(); });
        }

        template <typename Result>
        auto await_transform(std::future<Result>& future)
        {
            condition_ = [&future] { return isReady(future); };
            return pause(condition_(), [this, &future] {
                condition_ = nullptr;
                return future.get();
            });
        }

        auto await_transform(Task&& inner)
        {
            inner_ = &inner;
            inner.advance();
            return pause(inner.isDone(), [this] { std::exchange(inner_, nullptr)->rethrow(); });
        }
        // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

    private:
        friend Task;

        template <typename Finish>
        static Pause<Finish> pause(bool isOver, Finish finish)
        {
            return {isOver, finish};
        }

        Condition condition_;
        Event event_;
        Task* inner_ = nullptr;
        std::exception_ptr error_;
    };

    Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Task& operator=(Task&&) = delete;
    ~Task();

    /// Runs up to the next pause if the present one is over, and says whether it did.
    bool advance();

    bool isDone() const { return handle_.done(); }

    /// Throws what ended it, if anything did.
    void rethrow() const;

    /// The command that it is waiting for, if any.
    Event awaitedEvent() const;

private:
    using Handle = std::coroutine_handle<promise_type>;

    explicit Task(Handle handle) : handle_(handle) {}

    Handle handle_;
};

/// Whatever makes the condition true must also wake the engine thread, unless it happens on that thread.
inline Task::Condition until(Task::Condition condition)
{
    return condition;
}

/// Routines that run side by side.
class TaskGroup {
public:
    TaskGroup() = default;
    ~TaskGroup() { cancelAll(); }
    TaskGroup(const TaskGroup&) = delete;
    TaskGroup& operator=(const TaskGroup&) = delete;

    /// A member may add others.
    void add(Task task) { members_.push_back(std::move(task)); }

    /// Says whether any could move. Throws the error that ended one.
    bool advance();

    bool isEmpty() const { return members_.empty(); }

    /// That of the oldest member which has one.
    Event awaitedEvent() const;

    /// The newest go first, since they may refer to those that added them.
    void cancelAll();

private:
    std::list<Task> members_;
};

} // namespace ocellus
