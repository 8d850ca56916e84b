#pragma once

#include "engine/run/frame_execution.h"
#include "engine/run/pipeline_resolver.h"
#include "engine/run/volume.h"

namespace ocellus {

/// Frames on their way through some steps, several at a time: while one is decoded, others are uploaded, computed,
/// downloaded and delivered. They start and arrive in order. A frame's error waits its turn too, unless the device has
/// broken down.
class FrameStreamer {
public:
    struct Options {
        Steps steps;
        std::shared_ptr<Volume> from; ///< Without it, the frames are the job's source's
        std::optional<Volume::Overflow> volumeOverflow;
        bool delivers = false; ///< To the job's onFrame

        /// Each is called once: with the first frame before it starts, and with the volume before it has a slice.
        std::function<void(const FrameState&)> onFirstFrame;
        std::function<void(const std::shared_ptr<Volume>&)> onVolume;
    };

    FrameStreamer(JobContext& context, Options options, PipelineResolver& resolver);

    Task run();

    /// Null if nothing was gathered.
    const std::shared_ptr<Volume>& volume() const { return volume_; }

private:
    std::optional<int> indexOfTurn(int turn) const;
    Task carryOrFailInTurn(int turn, int index);
    Task carry(int turn, int index);
    Task fetch(int index, FrameState& state, std::optional<Error>& unreadable);
    Task resolveSteps(const Frame& frame, std::optional<Steps>& steps);
    Destination prepare(const FrameState& state, const Steps& steps);
    std::future<void> deliver(int index, FrameResult result, const std::optional<Error>& unreadable);

    JobContext& context_;
    Options options_;
    PipelineResolver& resolver_;
    FrameRange frames_;
    Reuse reuse_;
    std::shared_ptr<Volume> volume_;
    int slices_ = 0; ///< Frames that have started
    int inProgress_ = 0;
    int maxInProgress_ = 1; ///< Raised once the size of a frame is known
    int executing_ = 0;
    int maxExecuting_ = 1;
    int nextToStart_ = 0; ///< These two count turns
    int nextToArrive_ = 0;
};

} // namespace ocellus
