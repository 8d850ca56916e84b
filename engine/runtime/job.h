#pragma once

#include "engine/base/error.h"
#include "engine/base/span.h"
#include "engine/data/frame.h"
#include "engine/pipeline/pipeline.h"
#include "engine/plan/memory_estimate.h"

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace ocellus::runtime {

/// What a job may reuse from the last job with the same source and frames, and what it caches for the next. A cached
/// volume can be shown with Executor::requestVolumeView().
enum class Reuse {
    Nothing,
    Input, ///< The decoded and uploaded frame, or the volume of the unfiltered frames
    Steps, ///< Also the outputs of the steps before the first changed one
};

/// How a job ended. If neither member is set, it succeeded.
struct JobEnd {
    bool cancelled = false;
    std::optional<Error> error;
};

/// A job's progress: `done` of `total` units. The total is 0 if it is not known.
struct Progress {
    /// Slices are inputs collected in a volume for later steps; Frames are final results. Percent is of one long step.
    enum class Unit { Frames, Slices, Tiles, Percent };

    Unit unit = Unit::Frames;
    int done = 0;
    int total = 0;
};

/// A request to run a pipeline on a range of frames, with callbacks for the results.
///
/// All callbacks are optional. They are called one at a time and in order, on a worker thread of the executor, and
/// never after onEnd. A slow callback delays only its own job. If one throws, the job ends with that error.
struct Job {
    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    Pipeline pipeline;
    bool wantsPixels = false;
    Reuse reuse = Reuse::Nothing;
    std::stop_token stop;
    InputOverrides overrides;

    /// Called before the first frame starts.
    std::function<void(const plan::MemoryEstimate&)> onEstimate;
    std::function<void(const Progress&)> onProgress;

    /// Called for each frame, or once for the projection of a volume.
    std::function<void(const FrameResult&)> onFrame;

    /// Called instead of onFrame for an unreadable frame. If unset, such a frame ends the job.
    std::function<void(int index, const Error&)> onSkipped;

    /// Receives the timeline spans of each frame or tile. If unset, kernels are launched without events, which is
    /// faster.
    std::function<void(std::span<const Span>)> onSpans;

    /// Receives the compiler's log for a user kernel that built successfully.
    std::function<void(const std::string& path, const std::string& log)> onBuildLog;

    /// For a job that shares `frames` with other jobs: returns the next frame to process, or nullopt if there is none
    /// for now. Called on the executor's thread. The job ends when it returns nullopt while no frame is in progress.
    std::function<std::optional<int>()> nextFrame;

    /// Called exactly once.
    std::function<void(const JobEnd&)> onEnd;

    /// Other jobs process the run's other frames, so no state may be carried from frame to frame.
    bool isShard = false;

    /// For checking kernels: fills scratch buffers with NaN. Otherwise a missing write could be hidden by an earlier
    /// job's right result.
    bool poisonsMemory = false;
};

} // namespace ocellus::runtime
