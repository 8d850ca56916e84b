#include "engine/run/executor.h"

#include "engine/run/pipeline_runner.h"
#include "engine/run/volume_view_renderer.h"

#include <algorithm>
#include <utility>

namespace ocellus {

class Executor::Engine {
public:
    Engine(DeviceInfo device, std::function<void(int, int)> onCompiling, std::function<void(const Span&)> onCompiled)
        : device_(std::move(device)), onCompiling_(std::move(onCompiling)), onCompiled_(std::move(onCompiled)),
          thread_(&Engine::live, this)
    {
    }

    ~Engine()
    {
        change([this] { closing_ = true; });
        thread_.join();
        for (Track* track : tracks_)
            track->endWaiting({.cancelled = true});
    }

    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    const DeviceInfo& device() const { return device_; }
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

    void preview(Job job) { place(previews_, {std::move(job), runPipeline}); }
    void enqueue(Job job) { place(queued_, {std::move(job), runPipeline}); }

    void requestVolumeView(VolumeViewRequest requestVolumeView)
    {
        Job job{.onSpans = requestVolumeView.onSpans, .onEnd = requestVolumeView.onEnd};
        place(volumeViews_, {std::move(job), [requestVolumeView = std::move(requestVolumeView)](JobContext& context) {
                                 return renderVolumeView(context, requestVolumeView);
                             }});
    }

private:
    struct Order {
        Job job;
        JobContext::Work work;
    };

    /// Jobs that run one at a time, and the worker that calls their callbacks.
    struct Track {
        enum class Rule { InTurn, LatestWins };

        Track(Rule ownRule, const std::function<void()>& wakeUp) : rule(ownRule), callbackWorker(1, wakeUp) {}

        void endWaiting(const JobEnd& how)
        {
            for (Order& order : std::exchange(waiting, {})) {
                if (order.job.onEnd)
                    callbackWorker.post([onEnd = std::move(order.job.onEnd), how] { onEnd(how); });
            }
        }

        Rule rule;
        std::deque<Order> waiting; ///< Under the mutex
        std::unique_ptr<JobContext> current;
        WorkerPool callbackWorker;
    };

    void place(Track& track, Order order)
    {
        change([&] {
            if (track.rule == Track::Rule::LatestWins)
                track.endWaiting({.cancelled = true});
            track.waiting.push_back(std::move(order));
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

    /// After a breakdown, or if the device would not open, the next job gets a new context.
    void live()
    {
        do {
            try {
                openAndServe();
            } catch (...) {
                const std::scoped_lock lock(mutex_);
                for (Track* track : tracks_)
                    track->endWaiting({.error = currentError()});
            }
            heldBytes_ = 0;
        } while (sleepUntilAsked());
    }

    bool sleepUntilAsked()
    {
        std::unique_lock lock(mutex_);
        wakeUps_.wait(lock, [this] {
            return closing_ || std::ranges::any_of(tracks_, [](const Track* track) { return !track->waiting.empty(); });
        });
        return !closing_;
    }

    void openAndServe()
    {
        const auto onProgress = [this](CompileProgress progress) {
            if (onCompiling_)
                onCompiling_(progress.done, progress.total);
            if (onCompiled_ && progress.latest)
                onCompiled_(*progress.latest);
        };
        ExecutorResources resources(device_, onProgress, wakeUp_);

        // The errands refer to the workshop, so they must go first however this is left.
        const std::shared_ptr<void> endJobs(nullptr, [this](void*) {
            for (Track* track : tracks_)
                track->current.reset();
        });
        while (!closing_) {
            bool progressed = false;
            for (Track* track : tracks_) {
                progressed |= advance(*track, resources);
                if (track->current && track->current->breakdown()) {
                    failAll(*track->current->breakdown());
                    return;
                }
                if (track->current && track->current->hasEnded())
                    track->current.reset();
            }
            resources.device.flush();
            heldBytes_ = resources.device.heldBytes();
            peakBytes_ = resources.device.peakBytes();
            if (progressed)
                continue;
            // Waiting on an event is quicker than its callback, and is brief because long work comes in slices.
            if (const Event event = awaitedEvent())
                event.wait();
            else
                sleepUntilChanged();
        }
    }

    bool advance(Track& track, ExecutorResources& resources)
    {
        std::unique_lock lock(mutex_);
        const bool isAwaited = !track.waiting.empty();
        std::optional<Order> next;
        if (isAwaited && !track.current) {
            next = std::move(track.waiting.front());
            track.waiting.pop_front();
        }
        const std::optional<std::size_t> limit = limit_;
        lock.unlock();

        if (next) {
            applyLimit(resources, limit);
            track.current = std::make_unique<JobContext>(std::move(next->job), std::move(next->work), resources,
                                                         track.callbackWorker, wakeUp_);
            resources.device.setTimed(
                std::ranges::any_of(tracks_, [](const Track* any) { return any->current && any->current->isTimed(); }));
        } else if (isAwaited && track.rule == Track::Rule::LatestWins && track.current->isBlocked()) {
            track.current->cancel();
        }
        return track.current && track.current->advance();
    }

    void failAll(const Error& breakdown)
    {
        for (Track* track : tracks_) {
            if (track->current)
                track->current->fail(breakdown);
        }
    }

    /// With nothing under way, a cap that a failed allocation lowered goes back up too.
    void applyLimit(ExecutorResources& resources, std::optional<std::size_t> limit) const
    {
        const bool isIdle = std::ranges::none_of(tracks_, [](const Track* track) { return track->current != nullptr; });
        if (limit == resources.budget.limit() && !isIdle)
            return;
        if (limit != resources.budget.limit() && !previews_.current)
            resources.previewCache = {};
        resources.budget.setLimit(limit);
    }

    Event awaitedEvent() const
    {
        for (const Track* track : tracks_) {
            if (Event event = track->current ? track->current->tasks.awaitedEvent() : Event())
                return event;
        }
        return {};
    }

    DeviceInfo device_;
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

    Track volumeViews_{Track::Rule::LatestWins, wakeUp_};
    Track previews_{Track::Rule::LatestWins, wakeUp_};
    Track queued_{Track::Rule::InTurn, wakeUp_};
    std::array<Track*, 3> tracks_{&volumeViews_, &previews_, &queued_};
    std::thread thread_;
};

Executor::Executor(DeviceInfo device, std::function<void(int, int)> onCompiling,
                   std::function<void(const Span&)> onCompiled)
    : engine_(std::make_unique<Engine>(std::move(device), std::move(onCompiling), std::move(onCompiled)))
{
}

Executor::~Executor() = default;

const DeviceInfo& Executor::device() const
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
    return memoryCapOf(device(), engine_->limit());
}

void Executor::requestVolumeView(VolumeViewRequest requestVolumeView)
{
    engine_->requestVolumeView(std::move(requestVolumeView));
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

} // namespace ocellus
