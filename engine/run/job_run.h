#pragma once

#include "engine/run/flight.h"
#include "engine/run/job.h"

#include <deque>

namespace ocellus {

/// The frame that the last job with reuse left behind.
struct Memo {
    std::shared_ptr<FrameSource> source;
    int index = 0;
    Progress progress;
};

/// What the jobs on one device share.
struct Workshop {
    Device& device;
    Planner& planner;
    WorkerPool& decoders;
    WorkerPool& videoDecoder; ///< One thread, so that a video is read in order
    int decoderCount;
    Memo memo;
};

/// A job in progress: a ring of frames, each being decoded, flown or delivered. It belongs to the engine thread, and
/// nothing in it waits, except that ending early waits for the commands already enqueued.
class JobRun {
public:
    /// `wake` is called from any thread when the job is asked to stop.
    JobRun(Job job, Workshop& workshop, WorkerPool& deliverer, std::function<void()> wake);
    ~JobRun();
    JobRun(const JobRun&) = delete;
    JobRun& operator=(const JobRun&) = delete;

    /// Does whatever has become possible, and says whether there was anything.
    bool advance();

    void cancel();
    bool hasEnded() const { return ended_; }

    /// The command that is most worth waiting for, if any is under way.
    Event awaitedEvent() const;

    /// Whether it is held up by the compiler or by long work, so that a newer preview should not wait for it.
    bool isHeldUp() const;

private:
    struct Decoded {
        Frame frame;
        Span span;
    };

    struct Slot {
        int index = 0;
        std::future<Decoded> decoding;
        std::optional<Progress> grounded; ///< Decoded, and waiting to fly
        std::unique_ptr<Flight> flight;
        std::optional<FrameResult> result;
        std::optional<Error> skipped;
        std::vector<Span> spans;
        std::future<void> delivery;
    };

    /// What the workers' tasks hold, since they may outlive the run.
    struct Shared {
        Job job;
        std::atomic<bool> abandoned = false;

        void deliver(const FrameResult& result, std::vector<Span> spans);
        void deliverSkip(int index, const Error& cause) const;
    };

    const Job& job() const { return shared_->job; }
    bool fillRing();
    bool receiveFrame(Slot& slot);
    bool launchFlights();
    bool landFlight(Slot& slot);
    bool deliverResults();
    void end(JobEnd how);

    std::shared_ptr<Shared> shared_;
    Workshop& workshop_;
    WorkerPool& deliverer_;
    std::stop_callback<std::function<void()>> onStop_;
    std::future<Pipeline> loading_;
    Pipeline pipeline_;
    std::deque<Slot> ring_;
    std::size_t ringSize_ = 1; ///< Widened once the size of a frame is known
    int nextIndex_;
    bool awaitsCompiler_ = false;
    bool ended_ = false;
    Clock::time_point start_ = Clock::now();
};

} // namespace ocellus
