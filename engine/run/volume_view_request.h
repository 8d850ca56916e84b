#pragma once

#include "engine/ops/volume/view.h"
#include "engine/run/job.h"

namespace ocellus {

/// The views of a volume, which are all of it that leaves the device.
struct VolumeViewResult {
    VolumeFormat format;
    int loadedSlices = 0; ///< Slices that have arrived
    VolumeView view;
    Panes<Image> panes;
    FrameResult slice; ///< The frame and the findings of the one in view, without pixels
};

/// A request to see the volume that the last job with reuse has gathered, or is still gathering.
struct VolumeViewRequest {
    VolumeView view;       ///< A crossing outside the volume moves to its nearest voxel
    bool atMiddle = false; ///< In place of that crossing

    /// Not called if there is no volume.
    std::function<void(const VolumeViewResult&)> onResult;
    std::function<void(std::span<const Span>)> onSpans;
    std::function<void(const JobEnd&)> onEnd;
};

} // namespace ocellus
