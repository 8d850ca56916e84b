#include "engine/runtime/multi_device_executor.h"

#include "engine/ops/operation.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/frame_scheduler.h"

#include <condition_variable>
#include <deque>

namespace ocellus::runtime {
namespace {

/// One job split into a sub-job per device. Their results are posted to the thread in run(), which alone calls the
/// job's callbacks.
class MultiDeviceRun {
public:
    MultiDeviceRun(std::span<Executor* const> executors, const Job& job,
                   const std::function<void(const std::string&)>& warn)
        : executors_(executors), job_(job), warn_(warn), source_(shareBetweenReaders(job.source, job.frames.begin)),
          scheduler_(job.frames, static_cast<int>(executors.size())), states_(executors.size(), State::Idle),
          next_(job.frames.begin)
    {
    }

    /// Stops the sub-jobs and waits for them, since they refer to this object.
    ~MultiDeviceRun()
    {
        stop_.request_stop();
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return subJobs_ == 0; });
    }

    MultiDeviceRun(const MultiDeviceRun&) = delete;
    MultiDeviceRun& operator=(const MultiDeviceRun&) = delete;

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
            if (const auto due = stepErrors_.find(next_); due != stepErrors_.end())
                throw Error(due->second);
        }
        return !isCancelled_;
    }

private:
    enum class State { Idle, Busy, Failed };
    using Outcome = std::variant<FrameResult, Error>;

    void post(std::function<void()> task, int endedSubJobs = 0)
    {
        const std::scoped_lock lock(mutex_);
        posts_.push_back(std::move(task));
        subJobs_ -= endedSubJobs;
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
        Job subJob{source_,        job_.frames,       job_.pipeline, job_.wantsPixels,
                   Reuse::Nothing, stop_.get_token(), job_.overrides};
        subJob.isShard = job_.isShard;
        subJob.nextFrame = [this, device, first = std::optional(firstFrame)]() mutable {
            return first ? std::exchange(first, std::nullopt) : scheduler_.nextFrame(device);
        };
        subJob.onFrame = [this, device](FrameResult result) {
            result.device = device;
            scheduler_.finish(device, result.frame.index,
                              result.frame.image.bytes().size() + result.image.bytes().size());
            post([this, result = std::move(result)] { deliverInOrder(result.frame.index, result); });
        };
        // Fatal errors are also delivered in frame order, so that the earliest one is reported.
        subJob.onSkipped = [this, device](int index, const Error& cause) {
            scheduler_.finish(device, index, 0);
            post([this, index, cause] { deliverInOrder(index, cause); });
        };
        subJob.onEnd = [this, device](const JobEnd& how) { post([this, device, how] { end(device, how); }, 1); };
        if (job_.onSpans) {
            subJob.onSpans = [this, device](std::span<const Span> spans) {
                std::vector batch(spans.begin(), spans.end());
                for (Span& span : batch)
                    span.device = device;
                post([this, batch = std::move(batch)] { job_.onSpans(batch); });
            };
        }
        if (device == 0 && !std::exchange(hasForwarded_, true))
            forwardOneTimeCallbacks(subJob);

        states_[device] = State::Busy;
        {
            const std::scoped_lock lock(mutex_);
            ++subJobs_;
        }
        executors_[device]->enqueue(std::move(subJob));
    }

    /// Forwards the once-per-job callbacks, which come from the first device's first sub-job.
    void forwardOneTimeCallbacks(Job& subJob)
    {
        if (job_.onEstimate)
            subJob.onEstimate = [this](const plan::MemoryEstimate& estimate) {
                post([this, estimate] { job_.onEstimate(estimate); });
            };
        if (job_.onBuildLog)
            subJob.onBuildLog = [this](const std::string& path, const std::string& log) {
                post([this, path, log] { job_.onBuildLog(path, log); });
            };
    }

    void deliverInOrder(int index, Outcome outcome)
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
            stepErrors_.emplace(scheduler_.firstPendingOf(device).value_or(next_), *how.error);
            if (isLastDevice)
                throw Error(stepErrors_.begin()->second);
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
    std::map<int, Outcome> arrived_;  ///< Results that wait for an earlier frame
    std::map<int, Error> stepErrors_; ///< By frame. One ends the job when its frame is due.
    int next_;
    bool isCancelled_ = false;
    bool hasForwarded_ = false;

    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::function<void()>> posts_;
    int subJobs_ = 0; ///< Those still running
};

} // namespace

std::vector<opencl::DeviceInfo> MultiDeviceExecutor::devices() const
{
    std::vector<opencl::DeviceInfo> all(executors_.size());
    std::ranges::transform(executors_, all.begin(), &Executor::device);
    return all;
}

bool MultiDeviceExecutor::run(Job job, const std::function<void(const std::string&)>& onWarning) const
{
    const bool needsVolume = ops::outputKindOf(job.pipeline) != ops::OutputKind::Frames;
    if (executors_.size() > 1 && !needsVolume)
        return MultiDeviceRun(executors_, job, onWarning).run();
    if (executors_.size() > 1 && onWarning)
        onWarning(
            fmt::format("A volume is kept on one device, so only {} is used.", executors_.front()->device().label));
    return executors_.front()->run(std::move(job));
}

} // namespace ocellus::runtime
