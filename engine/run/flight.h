#pragma once

#include "engine/core/frame.h"
#include "engine/run/planner.h"

namespace ocellus {

/// How far a frame has come, and so where another flight of it can start.
struct Progress {
    struct Checkpoint {
        std::shared_ptr<const Stage> stage;
        DeviceBuffer output;
        Findings findings;
    };

    Frame frame;
    DeviceBuffer input; ///< Null until it is uploaded
    std::vector<Checkpoint> checkpoints;
    DeviceBuffer downloaded; ///< The buffer that `picture` is a copy of
    Image picture;
};

/// One frame on its way through a device's three queues. It holds all the memory that they still use, and its
/// destructor waits for them.
class Flight {
public:
    struct Options {
        bool timed = false;       ///< Give every command an event, for spans
        bool keepsStages = false; ///< Keep each stage's picture, for a later flight
    };

    /// The plan must be compiled. Stages that `progress` has been through already are skipped.
    Flight(Device& device, Plan plan, Progress progress, Options options);
    ~Flight();
    Flight(const Flight&) = delete;
    Flight& operator=(const Flight&) = delete;

    /// Enqueues all that is left, or up to the end of the next slice of long work.
    void enqueue();
    bool isFullyEnqueued() const { return fullyEnqueued_; }

    /// The last command so far. When it is complete, so are all the others.
    const Event& lastEvent() const { return last_; }

    struct Landing {
        Progress progress;
        std::optional<FrameResult> result; ///< None if a list was full: the frame must fly again on a new plan
        std::vector<Span> spans;
    };

    /// Call it once, when the flight is fully enqueued and its last event is complete.
    Landing land(Planner& planner);

private:
    struct Download {
        DeviceBuffer from;
        Memory to;
        std::size_t bytes = 0;
    };

    /// For a stage with lists: its counters first, and then each report.
    using Downloads = std::vector<Download>;

    void beginStage();
    void endStage();
    void enqueueDownloads();
    bool collect(std::size_t entry, Planner& planner);

    template <typename Enqueue>
    Event timed(Span span, Enqueue command);

    Device& device_;
    Plan plan_;
    Progress progress_;
    Options options_;

    std::size_t entry_ = 0;
    std::size_t launch_ = 0;
    bool fullyEnqueued_ = false;
    DeviceBuffer picture_;
    std::vector<DeviceBuffer> buffers_; ///< Of the stage being enqueued
    std::vector<Downloads> downloads_;  ///< By entry
    Event upload_, last_;
    std::vector<std::pair<Span, Event>> commands_;
    Clock::time_point start_ = Clock::now();
    bool landed_ = false;
};

} // namespace ocellus
