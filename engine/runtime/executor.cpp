#include "engine/runtime/executor.h"

#include "engine/runtime/pipeline_runner.h"
#include "engine/runtime/volume_view_renderer.h"

#include <algorithm>
#include <utility>

namespace ocellus::runtime {

class Executor::Engine {
public:
    Engine(opencl::DeviceInfo device, std::function<void(int, int)> onCompiling,
           std::function<void(const Span&)> onCompiled)
        : device_(std::move(device)), onCompiling_(std::move(onCompiling)), onCompiled_(std::move(onCompiled)),
          thread_(&Engine::threadMain, this)
    {
    }

    ~Engine()
    {
        change([this] { closing_ = true; });
        thread_.join();
        for (JobQueue* queue : queues_)
            queue->endWaiting({.cancelled = true});
    }

    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    const opencl::DeviceInfo& device() const { return device_; }
    std::size_t heldBytes() const { return heldBytes_; }

    std::size_t peakBytes() const { return peakBytes_; }

    std::optional<std::size_t> limit()
    {
        const std::scoped_lock lock(mutex_);
        return limit_;
    }

    void limitMemory(std::optional<std::size_t> bytes)
    {
        change([&] { limit_ = bytes; });
    }

    void preview(Job job) { submit(previews_, {std::move(job), runPipeline}); }
    void enqueue(Job job) { submit(queued_, {std::move(job), runPipeline}); }

    void requestVolumeView(VolumeViewRequest request)
    {
        Job job{.onSpans = request.onSpans, .onEnd = request.onEnd};
        submit(volumeViews_, {std::move(job), [request = std::move(request)](JobContext& context) {
                                  return renderVolumeView(context, request);
                              }});
    }

private:
    struct PendingJob {
        Job job;
        JobContext::Work work;
    };

    /// A queue of jobs that run one at a time, and the worker that calls their callbacks.
    struct JobQueue {
        enum class Policy { Fifo, LatestWins };

        JobQueue(Policy queuePolicy, const std::function<void()>& wakeUp)
            : policy(queuePolicy), callbackWorker(1, wakeUp)
        {
        }

        void endWaiting(const JobEnd& how)
        {
            for (PendingJob& pending : std::exchange(waiting, {})) {
                if (pending.job.onEnd)
                    callbackWorker.post([onEnd = std::move(pending.job.onEnd), how] { onEnd(how); });
            }
        }

        Policy policy;
        std::deque<PendingJob> waiting; ///< Guarded by mutex_
        std::unique_ptr<JobContext> current;
        TaskQueue callbackWorker;
    };

    void submit(JobQueue& queue, PendingJob pending)
    {
        change([&] {
            if (queue.policy == JobQueue::Policy::LatestWins)
                queue.endWaiting({.cancelled = true});
            queue.waiting.push_back(std::move(pending));
        });
    }

    template <typename Change>
    void change(Change apply)
    {
        const std::scoped_lock lock(mutex_);
        apply();
        changed_ = true;
        wakeUps_.notify_one();
    }

    void sleepUntilChanged()
    {
        std::unique_lock lock(mutex_);
        wakeUps_.wait(lock, [this] { return changed_ || closing_; });
        changed_ = false;
    }

    /// The thread's main function. If the device was lost or failed to open, the next job gets a new OpenCL context.
    void threadMain()
    {
        do {
            try {
                openAndServe();
            } catch (...) {
                const std::scoped_lock lock(mutex_);
                for (JobQueue* queue : queues_)
                    queue->endWaiting({.error = currentError()});
            }
            heldBytes_ = 0;
        } while (waitForJob());
    }

    bool waitForJob()
    {
        std::unique_lock lock(mutex_);
        wakeUps_.wait(lock, [this] {
            return closing_ ||
                   std::ranges::any_of(queues_, [](const JobQueue* queue) { return !queue->waiting.empty(); });
        });
        return !closing_;
    }

    void openAndServe()
    {
        const auto onProgress = [this](plan::CompileProgress progress) {
            if (onCompiling_)
                onCompiling_(progress.done, progress.total);
            if (onCompiled_ && progress.latest)
                onCompiled_(*progress.latest);
        };
        ExecutorResources resources(device_, onProgress, wakeUp_);

        // The job contexts refer to `resources`, so destroy them first on every exit path.
        const std::shared_ptr<void> endJobs(nullptr, [this](void*) {
            for (JobQueue* queue : queues_)
                queue->current.reset();
        });
        while (!closing_) {
            bool progressed = false;
            for (JobQueue* queue : queues_) {
                progressed |= advance(*queue, resources);
                if (queue->current && queue->current->deviceLostError()) {
                    failAll(*queue->current->deviceLostError());
                    return;
                }
                if (queue->current && queue->current->hasEnded())
                    queue->current.reset();
            }
            resources.device.flush();
            heldBytes_ = resources.device.heldBytes();
            peakBytes_ = resources.device.peakBytes();
            if (progressed)
                continue;
            // Waiting on an event is faster than a callback, and is brief because long work is split into slices.
            if (const opencl::Event event = awaitedEvent())
                event.wait();
            else
                sleepUntilChanged();
        }
    }

    bool advance(JobQueue& queue, ExecutorResources& resources)
    {
        std::unique_lock lock(mutex_);
        const bool hasWaiting = !queue.waiting.empty();
        std::optional<PendingJob> next;
        if (hasWaiting && !queue.current) {
            next = std::move(queue.waiting.front());
            queue.waiting.pop_front();
        }
        const std::optional<std::size_t> limit = limit_;
        lock.unlock();

        if (next) {
            applyLimit(resources, limit);
            queue.current = std::make_unique<JobContext>(std::move(next->job), std::move(next->work), resources,
                                                         queue.callbackWorker, wakeUp_);
            resources.device.setTimed(std::ranges::any_of(
                queues_, [](const JobQueue* any) { return any->current && any->current->isTimed(); }));
        } else if (hasWaiting && queue.policy == JobQueue::Policy::LatestWins && queue.current->isBlocked()) {
            queue.current->cancel();
        }
        return queue.current && queue.current->advance();
    }

    void failAll(const Error& error)
    {
        for (JobQueue* queue : queues_) {
            if (queue->current)
                queue->current->fail(error);
        }
    }

    /// If no job is running, this also restores a cap that a failed allocation lowered.
    void applyLimit(ExecutorResources& resources, std::optional<std::size_t> limit) const
    {
        const bool isIdle =
            std::ranges::none_of(queues_, [](const JobQueue* queue) { return queue->current != nullptr; });
        if (limit == resources.budget.limit() && !isIdle)
            return;
        if (limit != resources.budget.limit() && !previews_.current)
            resources.previewCache = {};
        resources.budget.setLimit(limit);
    }

    opencl::Event awaitedEvent() const
    {
        for (const JobQueue* queue : queues_) {
            if (opencl::Event event = queue->current ? queue->current->tasks.awaitedEvent() : opencl::Event())
                return event;
        }
        return {};
    }

    opencl::DeviceInfo device_;
    std::function<void(int, int)> onCompiling_;
    std::function<void(const Span&)> onCompiled_;
    std::atomic<std::size_t> heldBytes_ = 0;
    std::atomic<std::size_t> peakBytes_ = 0;

    std::mutex mutex_;
    std::condition_variable wakeUps_;
    bool changed_ = false;
    std::optional<std::size_t> limit_;
    std::atomic<bool> closing_ = false;
    std::function<void()> wakeUp_ = [this] { change([] {}); };

    JobQueue volumeViews_{JobQueue::Policy::LatestWins, wakeUp_};
    JobQueue previews_{JobQueue::Policy::LatestWins, wakeUp_};
    JobQueue queued_{JobQueue::Policy::Fifo, wakeUp_};
    std::array<JobQueue*, 3> queues_{&volumeViews_, &previews_, &queued_};
    std::thread thread_;
};

Executor::Executor(opencl::DeviceInfo device, std::function<void(int, int)> onCompiling,
                   std::function<void(const Span&)> onCompiled)
    : engine_(std::make_unique<Engine>(std::move(device), std::move(onCompiling), std::move(onCompiled)))
{
}

Executor::~Executor() = default;

const opencl::DeviceInfo& Executor::device() const
{
    return engine_->device();
}

std::size_t Executor::heldBytes() const
{
    return engine_->heldBytes();
}

std::size_t Executor::peakBytes() const
{
    return engine_->peakBytes();
}

void Executor::limitMemory(std::optional<std::size_t> bytes)
{
    engine_->limitMemory(bytes);
}

std::size_t Executor::memoryCap() const
{
    return plan::memoryCapOf(device(), engine_->limit());
}

void Executor::requestVolumeView(VolumeViewRequest request)
{
    engine_->requestVolumeView(std::move(request));
}

void Executor::preview(Job job)
{
    engine_->preview(std::move(job));
}

void Executor::enqueue(Job job)
{
    engine_->enqueue(std::move(job));
}

bool Executor::run(Job job)
{
    const auto ended = std::make_shared<std::promise<JobEnd>>();
    job.onEnd = [ended](const JobEnd& how) { ended->set_value(how); };
    enqueue(std::move(job));
    const JobEnd how = ended->get_future().get();
    if (how.error)
        throw Error(*how.error);
    return !how.cancelled;
}

} // namespace ocellus::runtime
