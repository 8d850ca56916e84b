#pragma once

#include "engine/io/frame_times.h"
#include "engine/io/video_decoder.h"

#include <vector>

namespace ocellus {

/// Every frame of a video, from one pass over its packets. Frame numbers come from here, and never from a rate, so they
/// are exact with B-frames and with a variable rate.
struct VideoIndex {
    /// Throws if the file is no video or is cut short.
    explicit VideoIndex(const std::string& path);

    /// Whether frames can be told by their stamps. If not, they must be counted from the start.
    bool hasStamps() const { return !stamps.empty(); }

    /// The last key frame that is not shown after frame `index`.
    const KeyFrame& keyFrameFor(int index) const;

    FrameTimes times;
    std::vector<std::int64_t> stamps; ///< Rising
    std::vector<KeyFrame> keyFrames;
};

} // namespace ocellus
