#pragma once

#include "engine/ops/volume/view.h"
#include "engine/runtime/job.h"

namespace ocellus::runtime {

/// The rendered views of a volume. Only these are downloaded from the device.
struct VolumeViewResult {
    ops::VolumeFormat format;
    int loadedSlices = 0; ///< Slices that have arrived
    ops::VolumeView view;
    ops::Panes<Image> panes;
    FrameResult slice; ///< The frame and detections of the displayed slice, without pixels
};

/// A request to render the volume that the last job with Job::reuse has loaded, or is still loading.
struct VolumeViewRequest {
    ops::VolumeView view;  ///< A crosshair outside the volume is clamped to the nearest voxel
    bool atMiddle = false; ///< Put the crosshair at the volume's centre instead

    /// Not called if there is no volume.
    std::function<void(const VolumeViewResult&)> onResult;
    std::function<void(std::span<const Span>)> onSpans;
    std::function<void(const JobEnd&)> onEnd;
};

} // namespace ocellus::runtime
