#include "engine/run/executor.h"

#include "engine/run/job_run.h"

#include <algorithm>
#include <utility>

namespace ocellus {

class Executor::Engine {
public:
    Engine(DeviceInfo device, std::function<void(int, int)> onCompiling)
        : device_(std::move(device)), onCompiling_(std::move(onCompiling)), previews_(wakeUp_), queued_(wakeUp_),
          thread_(&Engine::live, this)
    {
    }

    ~Engine()
    {
        change([this] { closing_ = true; });
        thread_.join();
        for (Track* track : {&previews_, &queued_})
            track->endWaiting({.cancelled = true});
    }

    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    const DeviceInfo& device() const { return device_; }
    std::size_t heldBytes() const { return heldBytes_; }

    void preview(Job job)
    {
        change([&] {
            previews_.endWaiting({.cancelled = true});
            previews_.waiting.push_back(std::move(job));
        });
    }

    void enqueue(Job job)
    {
        change([&] { queued_.waiting.push_back(std::move(job)); });
    }

private:
    /// Jobs that run one at a time, and the worker that calls their callbacks.
    struct Track {
        explicit Track(const std::function<void()>& wakeUp) : deliverer(1, wakeUp) {}

        void endWaiting(const JobEnd& how)
        {
            for (Job& job : std::exchange(waiting, {})) {
                if (job.onEnd)
                    deliverer.post([onEnd = std::move(job.onEnd), how] { onEnd(how); });
            }
        }

        std::deque<Job> waiting; ///< Under the mutex
        std::unique_ptr<JobRun> current;
        WorkerPool deliverer;
    };

    template <typename Change>
    void change(Change apply)
    {
        const std::scoped_lock lock(mutex_);
        apply();
        changed_ = true;
        wakeUps_.notify_one();
    }

    /// False when the executor is closing.
    bool sleepUntilChanged()
    {
        std::unique_lock lock(mutex_);
        wakeUps_.wait(lock, [this] { return changed_ || closing_; });
        changed_ = false;
        return !closing_;
    }

    void live()
    {
        try {
            openAndServe();
        } catch (...) {
            const JobEnd failure{.error = currentError()};
            do {
                const std::scoped_lock lock(mutex_);
                previews_.endWaiting(failure);
                queued_.endWaiting(failure);
            } while (sleepUntilChanged());
        }
    }

    void openAndServe()
    {
        constexpr unsigned mostDecoders = 8;
        const auto decoderCount = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 2U, mostDecoders));
        Device device(device_);
        const auto onProgress = [this](CompileProgress progress) {
            if (onCompiling_)
                onCompiling_(progress.done, progress.total);
        };
        Compiler compiler(device, onProgress, wakeUp_);
        Planner planner(device, compiler);
        WorkerPool decoders(decoderCount, wakeUp_);
        WorkerPool videoDecoder(1, wakeUp_);
        Workshop workshop{device, planner, decoders, videoDecoder, decoderCount};

        // The runs refer to the workshop, so they must go first however this is left.
        const std::shared_ptr<void> endRuns(nullptr, [this](void*) {
            previews_.current.reset();
            queued_.current.reset();
        });
        while (!closing_) {
            const bool previewed = advance(previews_, workshop);
            const bool worked = advance(queued_, workshop);
            heldBytes_ = device.heldBytes();
            if (previewed || worked)
                continue;
            // Waiting on an event is quicker than its callback, and is brief because long work comes in slices.
            if (const Event event = awaitedEvent())
                event.wait();
            else
                sleepUntilChanged();
        }
    }

    bool advance(Track& track, Workshop& workshop)
    {
        std::unique_lock lock(mutex_);
        const bool isAwaited = !track.waiting.empty();
        std::optional<Job> next;
        if (isAwaited && !track.current) {
            next = std::move(track.waiting.front());
            track.waiting.pop_front();
        }
        lock.unlock();

        if (next)
            track.current = std::make_unique<JobRun>(std::move(*next), workshop, track.deliverer, wakeUp_);
        else if (isAwaited && &track == &previews_ && track.current->isHeldUp())
            track.current->cancel();
        const bool progressed = track.current && track.current->advance();
        if (track.current && track.current->hasEnded())
            track.current.reset();
        return progressed;
    }

    Event awaitedEvent() const
    {
        for (const Track* track : {&previews_, &queued_}) {
            if (Event event = track->current ? track->current->awaitedEvent() : Event())
                return event;
        }
        return {};
    }

    DeviceInfo device_;
    std::function<void(int, int)> onCompiling_;
    std::atomic<std::size_t> heldBytes_ = 0;

    std::mutex mutex_;
    std::condition_variable wakeUps_;
    bool changed_ = false;
    std::atomic<bool> closing_ = false;
    std::function<void()> wakeUp_ = [this] { change([] {}); };

    Track previews_, queued_;
    std::thread thread_;
};

Executor::Executor(DeviceInfo device, std::function<void(int, int)> onCompiling)
    : engine_(std::make_unique<Engine>(std::move(device), std::move(onCompiling)))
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
