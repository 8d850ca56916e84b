#pragma once

#include "engine/run/executor_resources.h"
#include "engine/run/job.h"

#include <map>

namespace ocellus {

/// A job in progress: its routines, and the way from them to its callbacks. It belongs to the engine thread, and
/// nothing in it waits, except that ending early waits for the commands already enqueued.
class JobContext {
public:
    using Work = std::function<Task(JobContext&)>;

    /// `wake` is called from any thread when the job is asked to stop.
    JobContext(Job job, Work work, ExecutorResources& executorResources, WorkerPool& callbackWorker,
               std::function<void()> wake);
    ~JobContext();
    JobContext(const JobContext&) = delete;
    JobContext& operator=(const JobContext&) = delete;

    /// Does whatever has become possible, and says whether there was anything.
    bool advance();

    void cancel();
    bool hasEnded() const { return ended_; }

    /// The error that it ended with, if the device's context cannot be relied on after it.
    const std::optional<Error>& breakdown() const { return breakdown_; }
    void fail(const Error& error);

    /// Whether it is held up by the compiler or by long work, so that a newer preview should not wait for it.
    bool isBlocked() const;

    const Job& job() const { return shared_->job; }
    bool isTimed() const { return bool(job().onSpans); }

    Task awaitKernels(const Stage& stage);

    /// Runs `task(job)` on the pool, unless the job has been given up by then.
    template <typename Function>
    auto runOn(WorkerPool& pool, Function task)
    {
        return pool.run([shared = shared_, task = std::move(task)] {
            if (shared->abandoned)
                throw Abandoned();
            return task(shared->job);
        });
    }

    /// Tells any thread whether the job has been given up.
    std::function<bool()> cancellationCheck() const
    {
        return [shared = shared_] { return shared->abandoned.load(); };
    }

    /// Runs `callbacks(job)` after all that were given before. If they throw, the job ends with that error.
    std::future<void> deliver(std::function<void(const Job&)> callbacks);

    void reportProgress(const Progress& progress);

    /// Those that have been filed under the frame.
    std::vector<Span> takeSpans(int frame);
    void reportSpans(int frame);

    ExecutorResources& resources;
    TaskGroup tasks;
    std::map<int, std::vector<Span>> spans; ///< By frame, until they are reported
    bool isLongRunning = false;

private:
    struct Abandoned : std::exception {};

    /// What the workers' tasks hold, since they may outlive the errand.
    struct Shared {
        Job job;
        std::atomic<bool> abandoned = false;
        std::optional<Error> failure; ///< Of a callback. Only the deliverer touches it.
    };

    void end(JobEnd how);

    std::shared_ptr<Shared> shared_;
    Work work_;
    WorkerPool& callbackWorker_;
    std::stop_callback<std::function<void()>> onStop_;
    int awaitingCompiler_ = 0;
    bool ended_ = false;
    std::optional<Error> breakdown_;
    Clock::time_point start_ = Clock::now();
};

} // namespace ocellus
