#pragma once

#include "engine/core/error.h"
#include "engine/core/frame.h"
#include "engine/core/pipeline.h"
#include "engine/core/span.h"
#include "engine/run/memory_estimate.h"

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace ocellus {

/// What a job may take over from the last one that had the same source and frames, and leaves for the next. A volume
/// that it leaves can be looked at.
enum class Reuse {
    Nothing,
    Input, ///< The decoded and uploaded frame
    Steps, ///< That, and the results of the steps before the first that changed
};

struct JobEnd {
    bool cancelled = false;
    std::optional<Error> error;
};

struct Progress {
    /// Slices go into a volume that later steps need; frames come out at the end.
    enum class Unit { Frames, Slices, Tiles };

    Unit unit = Unit::Frames;
    int done = 0;
    int total = 0;
};

/// Frames to run through a pipeline, and where their results go.
///
/// The callbacks are all optional. They are called one at a time and in order, on a worker of the executor, and never
/// after onEnd. A slow one holds back only its own job. If one throws, the job ends with that error.
struct Job {
    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    Pipeline pipeline;
    bool wantsPixels = false;
    Reuse reuse = Reuse::Nothing;
    std::stop_token stop;
    InputOverrides overrides;

    /// Called before the first frame starts.
    std::function<void(const MemoryEstimate&)> onEstimate;
    std::function<void(const Progress&)> onProgress;

    /// For each frame, or for the one picture that a volume is flattened to.
    std::function<void(const FrameResult&)> onFrame;

    /// Called in place of onFrame for a frame that cannot be read. Without it, such a frame ends the job.
    std::function<void(int index, const Error&)> onSkipped;

    /// One batch for each frame or tile. Without this, kernels are launched with no events, which is quicker.
    std::function<void(std::span<const Span>)> onSpans;

    /// What the compiler said of a person's kernel that it built.
    std::function<void(const std::string& path, const std::string& log)> onBuildLog;

    /// For a job that shares its frames with others: the next of `frames` to take, or none for now. It is called on the
    /// engine thread, and the job ends when it gives none while no frame is under way.
    std::function<std::optional<int>()> nextFrame;

    /// Called exactly once.
    std::function<void(const JobEnd&)> onEnd;

    /// Other jobs do the other frames of its run, so nothing can be carried from frame to frame.
    bool isShard = false;
};

} // namespace ocellus
