#pragma once

#include "engine/run/errand.h"
#include "engine/run/surface.h"

namespace ocellus {

/// A frame on its way through some steps.
struct Cargo {
    FrameResult result;             ///< So far. Its picture is empty while the pixels are in a volume.
    std::shared_ptr<Volume> volume; ///< That volume
    int slice = 0;
    Progress progress;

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
Routine fly(Errand& errand, const Steps& steps, Cargo& cargo, const Destination& destination);

} // namespace ocellus
