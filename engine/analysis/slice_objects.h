#pragma once

#include "engine/data/frame.h"

namespace ocellus::analysis {

/// A volume's first slice holds all of its three-dimensional rows. This passes them on to the later slices, for outputs
/// that show each slice. Slices must come in order.
class SliceObjects {
public:
    FrameResult withVolumeRows(FrameResult result);

private:
    Detections first_;
};

/// Gives `slice` the three-dimensional rows of the volume's first slice.
void copyVolumeRows(const Detections& first, Detections& slice);

} // namespace ocellus::analysis
