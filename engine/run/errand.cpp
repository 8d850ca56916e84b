#include "engine/run/errand.h"

namespace ocellus {

Errand::Errand(Job job, Work work, Workshop& shop, WorkerPool& deliverer, std::function<void()> wake)
    : workshop(shop), shared_(std::make_shared<Shared>(std::move(job))), work_(std::move(work)), deliverer_(deliverer),
      onStop_(shared_->job.stop, std::move(wake))
{
    crew.add(work_(*this));
}

Errand::~Errand()
{
    cancel();
}

bool Errand::advance()
{
    if (job().stop.stop_requested() || shared_->abandoned)
        cancel();
    if (ended_)
        return true;
    try {
        const bool moved = crew.advance();
        if (crew.isEmpty())
            end({});
        return moved;
    } catch (...) {
        end({.error = currentError()});
        return true;
    }
}

void Errand::cancel()
{
    if (!ended_)
        end({.cancelled = true});
}

void Errand::fail(const Error& error)
{
    if (!ended_)
        end({.error = error});
}

bool Errand::isHeldUp() const
{
    // Short work is left to finish, or nothing would show for as long as a slider kept moving.
    constexpr std::chrono::milliseconds patience(200);
    return awaitingCompiler_ > 0 || (isLong && Clock::now() - start_ > patience);
}

Routine Errand::awaitKernels(const Stage& stage)
{
    const Stage::Use use = job().reuse == Reuse::Steps ? Stage::Use::Preview : Stage::Use::Run;
    stage.prepare(use);
    ++awaitingCompiler_;
    co_await until([&stage, use] { return stage.isCompiled(use); });
    --awaitingCompiler_;
}

std::future<void> Errand::deliver(std::function<void(const Job&)> callbacks)
{
    return deliverer_.run([shared = shared_, callbacks = std::move(callbacks)] {
        try {
            if (!shared->abandoned)
                callbacks(shared->job);
        } catch (...) {
            shared->failure = currentError();
            shared->abandoned = true;
        }
    });
}

void Errand::report(const Headway& headway)
{
    if (job().onHeadway)
        deliver([headway](const Job& job) { job.onHeadway(headway); });
}

std::vector<Span> Errand::takeSpans(int frame)
{
    auto filed = spans.extract(frame);
    return filed ? std::move(filed.mapped()) : std::vector<Span>();
}

void Errand::reportSpans(int frame)
{
    if (spans.contains(frame))
        deliver([batch = takeSpans(frame)](const Job& job) { job.onSpans(batch); });
}

void Errand::end(JobEnd how)
{
    ended_ = true;
    if (how.error && how.error->isBreakdown())
        breakdown_ = how.error;
    if (how.cancelled || how.error)
        shared_->abandoned = true;
    crew.dismiss();
    deliverer_.post([shared = shared_, how = std::move(how), left = std::exchange(spans, {})]() mutable {
        // The next preview may take over a frame that this one decoded, so that work must not go missing from the
        // timeline.
        try {
            for (const auto& [frame, batch] : left) {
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

} // namespace ocellus
