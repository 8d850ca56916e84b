#pragma once

#include "engine/runtime/job_context.h"
#include "engine/runtime/surface.h"

namespace ocellus::runtime {

/// The state of a frame while steps are applied to it.
struct FrameState {
    FrameResult result;             ///< The result so far. Its image is empty while the pixels are in a volume.
    std::shared_ptr<Volume> volume; ///< Holds the pixels in that case, at index `slice`
    int slice = 0;
    StepOutputCache stepOutputs;

    Image stored; ///< The input in its own type, if that had to be converted. It is the result if no step changes a
                  ///< pixel.

    /// By the index of a step that has a further input: that image, as a volume of one slice.
    std::map<int, std::shared_ptr<Volume>> furtherInputs;

    /// The state for the next steps, after the pixels have moved to `pixels`, or to the result if that is null.
    FrameState continuedIn(std::shared_ptr<Volume> pixels);
    std::function<Surface()> furtherInputOf(int step) const;

    PixelFormat format() const;
    Surface pixels() const;
};

/// Where executeFrame() puts a frame's output pixels.
struct FrameDestination {
    bool wantsPixels = false; ///< Download them to the host
    Volume* volume = nullptr;
    int slice = 0;
    Reuse reuse = Reuse::Nothing; ///< What to keep in FrameState::stepOutputs
    bool isOnlyFrame = false;

    /// Called when the next frame's commands may be enqueued. It may be called more than once.
    std::function<void()> onEnqueued;
};

/// Applies the steps to a frame. If the frame fits the device, all steps are enqueued together. Otherwise they run one
/// after another in tiles, with the intermediate images on the host.
Task executeFrame(JobContext& context, const plan::StepRange& steps, FrameState& state,
                  const FrameDestination& destination);

} // namespace ocellus::runtime
