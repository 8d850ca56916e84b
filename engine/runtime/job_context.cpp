#include "engine/runtime/job_context.h"

namespace ocellus::runtime {

JobContext::JobContext(Job job, Work work, ExecutorResources& executorResources, TaskQueue& callbackWorker,
                       std::function<void()> wake)
    : resources(executorResources), shared_(std::make_shared<Shared>(std::move(job))), work_(std::move(work)),
      callbackWorker_(callbackWorker), onStop_(shared_->job.stop, std::move(wake))
{
    tasks.add(work_(*this));
}

JobContext::~JobContext()
{
    cancel();
}

bool JobContext::advance()
{
    if (job().stop.stop_requested() || shared_->cancelled)
        cancel();
    if (ended_)
        return true;
    try {
        const bool moved = tasks.advance();
        if (tasks.isEmpty())
            end({});
        return moved;
    } catch (...) {
        end({.error = currentError()});
        return true;
    }
}

void JobContext::cancel()
{
    if (!ended_)
        end({.cancelled = true});
}

void JobContext::fail(const Error& error)
{
    if (!ended_)
        end({.error = error});
}

bool JobContext::isBlocked() const
{
    // Let short work finish; otherwise no preview would appear while a slider keeps moving.
    constexpr std::chrono::milliseconds gracePeriod(200);
    return awaitingCompiler_ > 0 || (isLongRunning && Clock::now() - start_ > gracePeriod);
}

void JobContext::replaceSource(std::shared_ptr<FrameSource> source, FrameRange frames)
{
    Job& replaced = shared_->job;
    replaced.source = std::move(source);
    replaced.frames = frames;
    // The new frames are already calibrated.
    replaced.overrides.pixelSize.reset();
    replaced.overrides.calibrations.clear();
}

Task JobContext::awaitKernels(const plan::Stage& stage)
{
    const plan::Stage::Use use = job().reuse == Reuse::Steps ? plan::Stage::Use::Preview : plan::Stage::Use::Run;
    stage.prepare(use);
    ++awaitingCompiler_;
    co_await until([&stage, use] { return stage.isCompiled(use); });
    --awaitingCompiler_;
}

std::future<void> JobContext::deliver(std::function<void(const Job&)> callbacks)
{
    return callbackWorker_.run([shared = shared_, callbacks = std::move(callbacks)] {
        try {
            if (!shared->cancelled)
                callbacks(shared->job);
        } catch (...) {
            shared->failure = currentError();
            shared->cancelled = true;
        }
    });
}

void JobContext::reportProgress(const Progress& progress)
{
    if (job().onProgress)
        deliver([progress](const Job& job) { job.onProgress(progress); });
}

std::vector<Span> JobContext::takeSpans(int frame)
{
    auto node = spans.extract(frame);
    return node ? std::move(node.mapped()) : std::vector<Span>();
}

void JobContext::reportSpans(int frame)
{
    if (spans.contains(frame))
        deliver([batch = takeSpans(frame)](const Job& job) { job.onSpans(batch); });
}

void JobContext::end(JobEnd how)
{
    ended_ = true;
    if (how.error && how.error->isDeviceLost())
        deviceLostError_ = how.error;
    if (how.cancelled || how.error)
        shared_->cancelled = true;
    tasks.cancelAll();
    callbackWorker_.post([shared = shared_, how = std::move(how), remaining = std::exchange(spans, {})]() mutable {
        // Report the remaining spans: the next preview may reuse a frame decoded here, and the timeline must show that
        // work.
        try {
            for (const auto& [frame, batch] : remaining) {
                if (!how.error && !shared->failure)
                    shared->job.onSpans(batch);
            }
        } catch (...) {
            shared->failure = currentError();
        }
        if (shared->job.onEnd)
            shared->job.onEnd(shared->failure ? JobEnd{.error = shared->failure} : how);
    });
}

} // namespace ocellus::runtime
