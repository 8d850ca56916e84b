#pragma once

#include "engine/runtime/frame_execution.h"
#include "engine/runtime/pipeline_resolver.h"
#include "engine/runtime/volume.h"

namespace ocellus::runtime {

/// Streams frames through a range of steps, overlapping decoding, upload, compute, download and delivery. Frames start
/// and are delivered in order. Errors are reported in frame order too, unless the device is lost.
class FrameStreamer {
public:
    /// The steps to run, and where the frames come from and go to.
    struct Options {
        plan::StepRange steps;
        std::shared_ptr<Volume> from; ///< The input volume; if null, frames come from the job's source
        std::optional<Volume::Overflow> volumeOverflow; ///< If set, the outputs are collected in a volume
        bool delivers = false;                          ///< Pass the results to the job's onFrame

        /// Each is called once: before the first frame starts, and before the volume gets its first slice.
        std::function<void(const FrameState&)> onFirstFrame;
        std::function<void(const std::shared_ptr<Volume>&)> onVolume;
    };

    FrameStreamer(JobContext& context, Options options, PipelineResolver& resolver);

    Task run();

    /// The output volume; null if none was collected.
    const std::shared_ptr<Volume>& volume() const { return volume_; }

private:
    /// `order` counts this job's frames from 0; `index` is the frame's index in its source.
    std::optional<int> frameIndexAt(int order) const;
    Task processOrFailInOrder(int order, int index);
    Task process(int order, int index);
    Task fetch(int index, FrameState& state, std::optional<Error>& unreadable);
    Task resolveSteps(const FrameResult& result, std::optional<plan::StepRange>& steps);
    FrameDestination prepare(const FrameState& state, const plan::StepRange& steps);
    std::future<void> deliver(int index, FrameResult result, const std::optional<Error>& unreadable);

    JobContext& context_;
    Options options_;
    PipelineResolver& resolver_;
    FrameRange frames_;
    Reuse reuse_;
    std::shared_ptr<Volume> volume_;
    int slices_ = 0; ///< The number of frames started
    int inProgress_ = 0;
    int maxInProgress_ = 1; ///< Raised once the frame size is known
    int executing_ = 0;
    int maxExecuting_ = 1;
    int nextToStart_ = 0; ///< Both are `order` values, not frame indices
    int nextToDeliver_ = 0;
    int end_ = FrameSource::unknownCount; ///< The `order` at which a source of unknown length ended
};

} // namespace ocellus::runtime
