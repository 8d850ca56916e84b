#include "engine/run/multi_device_executor.h"

#include "engine/ops/operation.h"
#include "engine/run/executor.h"
#include "engine/run/frame_scheduler.h"

#include <condition_variable>
#include <deque>

namespace ocellus {
namespace {

/// One job on several devices. What they report is posted to the thread in run(), which alone calls the job's
/// callbacks.
class SharedRun {
public:
    SharedRun(std::span<Executor* const> executors, const Job& job, const std::function<void(const std::string&)>& warn)
        : executors_(executors), job_(job), warn_(warn), source_(shareBetweenReaders(job.source, job.frames.begin)),
          scheduler_(job.frames, static_cast<int>(executors.size())), states_(executors.size(), State::Idle),
          next_(job.frames.begin)
    {
    }

    /// The shares refer to it.
    ~SharedRun()
    {
        stop_.request_stop();
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return shares_ == 0; });
    }

    SharedRun(const SharedRun&) = delete;
    SharedRun& operator=(const SharedRun&) = delete;

    bool run()
    {
        const std::stop_callback onStop(job_.stop, [this] { post([this] { isCancelled_ = true; }); });
        while (!isCancelled_ && (next_ < job_.frames.end || std::ranges::count(states_, State::Busy) > 0)) {
            for (int device = 0; device < std::ssize(states_); ++device) {
                if (const std::optional<int> first =
                        states_[device] == State::Idle ? scheduler_.nextFrame(device) : std::nullopt)
                    start(device, *first);
            }
            takePost()();
            if (const auto due = refusals_.find(next_); due != refusals_.end())
                throw Error(due->second);
        }
        return !isCancelled_;
    }

private:
    enum class State { Idle, Busy, Failed };
    using Outcome = std::variant<FrameResult, Error>;

    void post(std::function<void()> task, int endedShares = 0)
    {
        const std::scoped_lock lock(mutex_);
        posts_.push_back(std::move(task));
        shares_ -= endedShares;
        posted_.notify_one();
    }

    std::function<void()> takePost()
    {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return !posts_.empty(); });
        std::function<void()> task = std::move(posts_.front());
        posts_.pop_front();
        return task;
    }

    void start(int device, int firstFrame)
    {
        Job share{source_,        job_.frames,       job_.pipeline, job_.wantsPixels,
                  Reuse::Nothing, stop_.get_token(), job_.overrides};
        share.isShard = job_.isShard;
        share.nextFrame = [this, device, first = std::optional(firstFrame)]() mutable {
            return first ? std::exchange(first, std::nullopt) : scheduler_.nextFrame(device);
        };
        share.onFrame = [this, device](FrameResult result) {
            result.device = device;
            scheduler_.finish(device, result.frame.index,
                              result.frame.image.bytes().size() + result.image.bytes().size());
            post([this, result = std::move(result)] { arrive(result.frame.index, result); });
        };
        // Even an error that ends the job waits for its turn, so that the first of them is the one reported.
        share.onSkipped = [this, device](int index, const Error& cause) {
            scheduler_.finish(device, index, 0);
            post([this, index, cause] { arrive(index, cause); });
        };
        share.onEnd = [this, device](const JobEnd& how) { post([this, device, how] { end(device, how); }, 1); };
        if (job_.onSpans) {
            share.onSpans = [this, device](std::span<const Span> spans) {
                std::vector batch(spans.begin(), spans.end());
                for (Span& span : batch)
                    span.device = device;
                post([this, batch = std::move(batch)] { job_.onSpans(batch); });
            };
        }
        if (device == 0 && !std::exchange(hasIntroduced_, true))
            introduce(share);

        states_[device] = State::Busy;
        {
            const std::scoped_lock lock(mutex_);
            ++shares_;
        }
        executors_[device]->enqueue(std::move(share));
    }

    /// What is said once a job comes from the first device's first share.
    void introduce(Job& share)
    {
        if (job_.onEstimate)
            share.onEstimate = [this](const MemoryEstimate& estimate) {
                post([this, estimate] { job_.onEstimate(estimate); });
            };
        if (job_.onBuildLog)
            share.onBuildLog = [this](const std::string& path, const std::string& log) {
                post([this, path, log] { job_.onBuildLog(path, log); });
            };
    }

    void arrive(int index, Outcome outcome)
    {
        arrived_.emplace(index, std::move(outcome));
        while (auto due = arrived_.extract(next_)) {
            const auto* cause = std::get_if<Error>(&due.mapped());
            if (cause && !job_.onSkipped)
                throw Error(*cause);
            if (cause)
                job_.onSkipped(next_, *cause);
            else if (job_.onFrame)
                job_.onFrame(std::get<FrameResult>(due.mapped()));
            scheduler_.release(next_++);
            if (job_.onProgress)
                job_.onProgress({Progress::Unit::Frames, next_ - job_.frames.begin, job_.frames.size()});
        }
    }

    void end(int device, const JobEnd& how)
    {
        isCancelled_ |= how.cancelled;
        states_[device] = how.error ? State::Failed : State::Idle;
        if (!how.error)
            return;
        const bool isLastDevice = std::ranges::count(states_, State::Failed) == std::ssize(states_);
        if (how.error->kind() != ErrorKind::Device) {
            refusals_.emplace(scheduler_.firstPendingOf(device).value_or(next_), *how.error);
            if (isLastDevice)
                throw Error(refusals_.begin()->second);
            return;
        }
        if (isLastDevice)
            throw Error(*how.error);
        scheduler_.requeueFramesOf(device);
        if (warn_)
            warn_(fmt::format("{} failed, so its frames go to the other devices. {}",
                              executors_[device]->device().label, how.error->what()));
    }

    std::span<Executor* const> executors_;
    const Job& job_;
    const std::function<void(const std::string&)>& warn_;
    std::shared_ptr<FrameSource> source_;
    FrameScheduler scheduler_;
    std::stop_source stop_;
    std::vector<State> states_;
    std::map<int, Outcome> arrived_; ///< Ahead of their turn
    std::map<int, Error> refusals_;  ///< Of frames by steps, which end the job in their turn
    int next_;
    bool isCancelled_ = false;
    bool hasIntroduced_ = false;

    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::function<void()>> posts_;
    int shares_ = 0; ///< That have not ended
};

} // namespace

std::vector<DeviceInfo> MultiDeviceExecutor::devices() const
{
    std::vector<DeviceInfo> all(executors_.size());
    std::ranges::transform(executors_, all.begin(), &Executor::device);
    return all;
}

bool MultiDeviceExecutor::run(Job job, const std::function<void(const std::string&)>& onWarning) const
{
    const bool gathers = outputKindOf(job.pipeline) != OutputKind::Frames;
    if (executors_.size() > 1 && !gathers)
        return SharedRun(executors_, job, onWarning).run();
    if (executors_.size() > 1 && onWarning)
        onWarning(
            fmt::format("A volume is kept on one device, so only {} is used.", executors_.front()->device().label));
    return executors_.front()->run(std::move(job));
}

} // namespace ocellus
