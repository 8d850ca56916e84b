#pragma once

#include "engine/run/job_context.h"
#include "engine/run/surface.h"

namespace ocellus {

/// A frame on its way through some steps.
struct FrameState {
    FrameResult result;             ///< So far. Its picture is empty while the pixels are in a volume.
    std::shared_ptr<Volume> volume; ///< That volume
    int slice = 0;
    StepOutputCache stepOutputs;

    PixelFormat format() const;
    Surface pixels() const;
};

struct Destination {
    bool wantsPixels = false; ///< On the host
    Volume* volume = nullptr;
    int slice = 0;
    Reuse reuse = Reuse::Nothing; ///< What to leave in the cargo's progress
    bool isOnlyFrame = false;

    /// Called once the next frame's commands may follow. That can be more than once.
    std::function<void()> onEnqueued;
};

/// Takes a frame through the steps: in one flight over the three queues if it fits the device, and else one step after
/// another in tiles, with the pictures between them on the host.
Task executeFrame(JobContext& context, const Steps& steps, FrameState& state, const Destination& destination);

} // namespace ocellus
