#pragma once

#include "engine/runtime/executor_resources.h"
#include "engine/runtime/job.h"

#include <map>

namespace ocellus::runtime {

/// The state of a running job: its coroutines and the delivery of its callbacks. Use it only on the executor's thread.
/// Nothing in it blocks, except that ending early waits for the commands already enqueued.
class JobContext {
public:
    using Work = std::function<Task(JobContext&)>;

    /// `wake` is called from any thread when the job is asked to stop.
    JobContext(Job job, Work work, ExecutorResources& executorResources, TaskQueue& callbackWorker,
               std::function<void()> wake);
    ~JobContext();
    JobContext(const JobContext&) = delete;
    JobContext& operator=(const JobContext&) = delete;

    /// Resumes the tasks that are ready. Returns whether there were any.
    bool advance();

    void cancel();
    bool hasEnded() const { return ended_; }

    /// The error that ended the job, if it left the OpenCL context unusable.
    const std::optional<Error>& deviceLostError() const { return deviceLostError_; }
    void fail(const Error& error);

    /// Whether the job is waiting for the compiler or doing long work, so that a newer preview should cancel it.
    bool isBlocked() const;

    const Job& job() const { return shared_->job; }
    bool isTimed() const { return bool(job().onSpans); }

    /// Has the rest of the job read frames that it has made itself. No task may be reading the old source.
    void replaceSource(std::shared_ptr<FrameSource> source, FrameRange frames);

    Task awaitKernels(const plan::Stage& stage);

    /// Runs `task(job)` on the pool, unless the job has been cancelled by then.
    template <typename Function>
    auto runOn(TaskQueue& pool, Function task)
    {
        return pool.run([shared = shared_, task = std::move(task)] {
            if (shared->cancelled)
                throw Cancelled();
            return task(shared->job);
        });
    }

    /// Returns a thread-safe function that tells whether the job has been cancelled or has failed.
    std::function<bool()> cancellationCheck() const
    {
        return [shared = shared_] { return shared->cancelled.load(); };
    }

    /// Queues `callbacks(job)` on the callback worker, in order. If it throws, the job ends with that error.
    std::future<void> deliver(std::function<void(const Job&)> callbacks);

    void reportProgress(const Progress& progress);

    /// Removes and returns the spans recorded for the frame.
    std::vector<Span> takeSpans(int frame);
    void reportSpans(int frame);

    ExecutorResources& resources;
    TaskGroup tasks;
    std::map<int, std::vector<Span>> spans; ///< By frame, until they are reported
    bool isLongRunning = false;

private:
    struct Cancelled : std::exception {};

    /// The state that worker tasks refer to, since they may outlive the JobContext.
    struct Shared {
        Job job;
        std::atomic<bool> cancelled = false; ///< Also set when the job fails
        std::optional<Error> failure;        ///< Thrown by a callback. Only the callback worker accesses it.
    };

    void end(JobEnd how);

    std::shared_ptr<Shared> shared_;
    Work work_;
    TaskQueue& callbackWorker_;
    std::stop_callback<std::function<void()>> onStop_;
    int awaitingCompiler_ = 0;
    bool ended_ = false;
    std::optional<Error> deviceLostError_;
    Clock::time_point start_ = Clock::now();
};

} // namespace ocellus::runtime
