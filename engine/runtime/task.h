#pragma once

#include "engine/base/task_queue.h"
#include "engine/opencl/event.h"

#include <coroutine>
#include <list>
#include <utility>

namespace ocellus::runtime {

/// A coroutine that runs on the executor's thread. It suspends instead of blocking, so that many frames and jobs can
/// share that thread. It can `co_await` an Event, a future, `until(condition)` or another Task; their errors are thrown
/// at the `co_await`. Destroying a suspended task cancels it.
class [[nodiscard]] Task {
public:
    using Condition = std::function<bool()>;

    class promise_type { // NOLINT(readability-identifier-naming): the language's names
    public:
        // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
        template <typename Finish>
        struct Awaiter {
            bool ready;
            Finish finish;

            bool await_ready() const noexcept { return ready; }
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
            return makeAwaiter(condition_(), [this] { condition_ = nullptr; });
        }

        /// Suspends even if the event is complete, so that a run of short commands cannot monopolise the thread.
        auto await_transform(const opencl::Event& event)
        {
            event_ = event;
            return makeAwaiter(!event, [this] { std::exchange(event_, {}).isComplete(); });
        }

        template <typename Result>
        auto await_transform(std::future<Result>& future)
        {
            condition_ = [&future] { return isReady(future); };
            return makeAwaiter(condition_(), [this, &future] {
                condition_ = nullptr;
                return future.get();
            });
        }

        auto await_transform(Task&& inner)
        {
            inner_ = &inner;
            inner.advance();
            return makeAwaiter(inner.isDone(), [this] { std::exchange(inner_, nullptr)->rethrow(); });
        }
        // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

    private:
        friend Task;

        template <typename Finish>
        static Awaiter<Finish> makeAwaiter(bool ready, Finish finish)
        {
            return {ready, finish};
        }

        Condition condition_;
        opencl::Event event_;
        Task* inner_ = nullptr;
        std::exception_ptr error_;
    };

    Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Task& operator=(Task&&) = delete;
    ~Task();

    /// Resumes the task if what it awaits is ready. Returns whether it did.
    bool advance();

    bool isDone() const { return handle_.done(); }

    /// Rethrows the exception that ended the task, if any.
    void rethrow() const;

    /// The event that the task is waiting for; empty if there is none.
    opencl::Event awaitedEvent() const;

private:
    using Handle = std::coroutine_handle<promise_type>;

    explicit Task(Handle handle) : handle_(handle) {}

    Handle handle_;
};

/// Awaits a condition. Another thread that makes it true must also wake the executor's thread.
inline Task::Condition until(Task::Condition condition)
{
    return condition;
}

/// A set of tasks that run concurrently, interleaved on one thread.
class TaskGroup {
public:
    TaskGroup() = default;
    ~TaskGroup() { cancelAll(); }
    TaskGroup(const TaskGroup&) = delete;
    TaskGroup& operator=(const TaskGroup&) = delete;

    /// A running member may call this.
    void add(Task task) { members_.push_back(std::move(task)); }

    /// Resumes the members that are ready, and returns whether there were any. Rethrows a member's exception.
    bool advance();

    bool isEmpty() const { return members_.empty(); }

    /// The event of the oldest member that is waiting for one.
    opencl::Event awaitedEvent() const;

    /// Destroys the newest first, since a member may refer to the one that added it.
    void cancelAll();

private:
    std::list<Task> members_;
};

} // namespace ocellus::runtime
