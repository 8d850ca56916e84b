#include "engine/run/job_run.h"

#include "engine/run/setting_files.h"

#include <algorithm>

namespace ocellus {
namespace {

/// One each to upload, compute and download.
constexpr int mostFlights = 3;

std::size_t ringSizeFor(const Image& image, const Workshop& workshop)
{
    const std::size_t budget = std::min(std::size_t{1} << 30, workshop.device.info().memory / 4);
    const std::size_t bytesInAndOut = image.bytes().size() + image.shape().samples() * sizeof(float);
    return std::clamp<std::size_t>(budget / bytesInAndOut, 1, workshop.decoderCount + mostFlights + 1);
}

} // namespace

void JobRun::Shared::deliver(const FrameResult& result, std::vector<Span> spans)
{
    if (abandoned)
        return;
    try {
        const Clock::time_point start = Clock::now();
        if (job.onFrame)
            job.onFrame(result);
        spans.push_back({Lane::Encode, "encode", start, Clock::now(), result.frame.index});
        if (job.onSpans)
            job.onSpans(spans);
    } catch (...) {
        abandoned = true; // At once, since the next frame may be queued already.
        throw;
    }
}

void JobRun::Shared::deliverSkip(int index, const Error& cause) const
{
    if (!abandoned)
        job.onSkipped(index, cause);
}

JobRun::JobRun(Job job, Workshop& workshop, WorkerPool& deliverer, std::function<void()> wake)
    : shared_(std::make_shared<Shared>(std::move(job))), workshop_(workshop), deliverer_(deliverer),
      onStop_(shared_->job.stop, std::move(wake)),
      loading_(workshop.decoders.run([shared = shared_] { return withFilesRead(shared->job.pipeline); })),
      nextIndex_(shared_->job.frames.begin)
{
}

JobRun::~JobRun()
{
    cancel();
}

bool JobRun::advance()
{
    if (job().stop.stop_requested())
        cancel();
    if (ended_)
        return true;
    try {
        if (loading_.valid() && isReady(loading_))
            pipeline_ = loading_.get();
        bool progressed = fillRing();
        for (Slot& slot : ring_) {
            progressed |= receiveFrame(slot);
            progressed |= landFlight(slot);
        }
        progressed |= !loading_.valid() && launchFlights();
        progressed |= deliverResults();
        if (ring_.empty() && nextIndex_ >= job().frames.end)
            end({});
        return progressed || ended_;
    } catch (...) {
        end({.error = currentError()});
        return true;
    }
}

void JobRun::cancel()
{
    if (!ended_)
        end({.cancelled = true});
}

Event JobRun::awaitedEvent() const
{
    const auto flying = std::ranges::find_if(ring_, [](const Slot& slot) { return slot.flight != nullptr; });
    return flying == ring_.end() ? Event() : flying->flight->lastEvent();
}

bool JobRun::isHeldUp() const
{
    // Short work is left to finish, or nothing would show for as long as a slider kept moving.
    constexpr std::chrono::milliseconds patience(200);
    const bool betweenSlices =
        std::ranges::any_of(ring_, [](const Slot& slot) { return slot.flight && !slot.flight->isFullyEnqueued(); });
    return awaitsCompiler_ || (betweenSlices && Clock::now() - start_ > patience);
}

bool JobRun::fillRing()
{
    if (ring_.size() >= ringSize_ || nextIndex_ >= job().frames.end)
        return false;
    Slot& slot = ring_.emplace_back(nextIndex_++);
    const Memo& memo = workshop_.memo;
    if (job().reuse != Reuse::Nothing && memo.source == job().source && memo.index == slot.index) {
        slot.grounded =
            job().reuse == Reuse::Steps ? memo.progress : Progress{memo.progress.frame, memo.progress.input};
        return true;
    }

    WorkerPool& decoders = job().source->frameRate() ? workshop_.videoDecoder : workshop_.decoders;
    slot.decoding = decoders.run([shared = shared_, &device = workshop_.device, index = slot.index]() -> Decoded {
        if (shared->abandoned)
            return {};
        const Clock::time_point start = Clock::now();
        Frame frame = shared->job.source->read(index, [&](std::size_t bytes) { return device.pinnedMemory(bytes); });
        const std::size_t bytes = frame.image.bytes().size();
        return {std::move(frame),
                {Lane::Decode, "decode", start, Clock::now(), index, -1, WorkerPool::currentThread(), bytes}};
    });
    return true;
}

bool JobRun::receiveFrame(Slot& slot)
{
    if (!slot.decoding.valid() || !isReady(slot.decoding) || shared_->abandoned)
        return false;
    Decoded decoded;
    try {
        decoded = slot.decoding.get();
    } catch (const Error& error) {
        if (!job().onSkipped)
            throw;
        slot.skipped = error;
        return true;
    }
    ringSize_ = ringSizeFor(decoded.frame.image, workshop_);
    slot.spans.push_back(decoded.span);
    slot.grounded = Progress{std::move(decoded.frame)};
    if (job().reuse != Reuse::Nothing)
        workshop_.memo = {job().source, slot.index, *slot.grounded};
    return true;
}

bool JobRun::launchFlights()
{
    bool progressed = false;
    int flights = 0;
    for (Slot& slot : ring_) {
        if (slot.decoding.valid() || flights == mostFlights)
            break;
        if (slot.grounded) {
            const Image& image = slot.grounded->frame.image;
            Plan plan = workshop_.planner.plan(pipeline_, {image.shape(), image.type()}, job().wantsPixels);
            awaitsCompiler_ = !plan.isCompiled();
            if (awaitsCompiler_)
                break;
            const Flight::Options options{.timed = bool(job().onSpans), .keepsStages = job().reuse == Reuse::Steps};
            slot.flight =
                std::make_unique<Flight>(workshop_.device, std::move(plan), std::move(*slot.grounded), options);
            slot.grounded.reset();
        }
        if (!slot.flight)
            continue;
        ++flights;
        if (!slot.flight->isFullyEnqueued() && slot.flight->lastEvent().isComplete()) {
            slot.flight->enqueue();
            progressed = true;
        }
        if (!slot.flight->isFullyEnqueued())
            break;
    }
    return progressed;
}

bool JobRun::landFlight(Slot& slot)
{
    if (!slot.flight || !slot.flight->isFullyEnqueued() || !slot.flight->lastEvent().isComplete())
        return false;
    Flight::Landing landing = slot.flight->land(workshop_.planner);
    slot.flight.reset();
    slot.spans.insert(slot.spans.end(), landing.spans.begin(), landing.spans.end());
    slot.result = std::move(landing.result);
    if (!slot.result)
        slot.grounded = std::move(landing.progress);
    else if (job().reuse != Reuse::Nothing)
        workshop_.memo = {job().source, slot.index, std::move(landing.progress)};
    return true;
}

bool JobRun::deliverResults()
{
    bool progressed = false;
    for (Slot& slot : ring_) {
        if (slot.delivery.valid())
            continue;
        if (!slot.result && !slot.skipped)
            break;
        progressed = true;
        if (slot.skipped) {
            slot.delivery = deliverer_.run(
                [shared = shared_, index = slot.index, cause = *slot.skipped] { shared->deliverSkip(index, cause); });
            continue;
        }
        slot.delivery = deliverer_.run([shared = shared_, result = std::move(*slot.result),
                                        spans = std::move(slot.spans)] { shared->deliver(result, spans); });
    }
    for (; !ring_.empty() && ring_.front().delivery.valid() && isReady(ring_.front().delivery); progressed = true) {
        ring_.front().delivery.get();
        ring_.pop_front();
    }
    return progressed;
}

void JobRun::end(JobEnd how)
{
    ended_ = true;
    shared_->abandoned = true;
    // The next preview may take over a frame that this one decoded, so that work must not go missing from the timeline.
    for (Slot& slot : ring_) {
        if (how.cancelled && job().onSpans && !slot.spans.empty())
            deliverer_.run([shared = shared_, spans = std::move(slot.spans)] { shared->job.onSpans(spans); });
    }
    ring_.clear();
    deliverer_.post([shared = shared_, how = std::move(how)] {
        if (shared->job.onEnd)
            shared->job.onEnd(how);
    });
}

} // namespace ocellus
