#pragma once

#include "engine/io/video/frame_times.h"
#include "engine/io/video/video_decoder.h"

#include <vector>

namespace ocellus::io {

/// An index of a video's frames, built in one pass over its packets. Frame numbers come from here and never from a
/// rate, so they are exact with B-frames and variable rates.
struct VideoIndex {
    /// Throws if the file is not a video or is truncated.
    explicit VideoIndex(const std::string& path);

    /// Whether frames can be identified by time stamp. If not, they must be counted from the start.
    bool hasStamps() const { return !stamps.empty(); }

    /// The last key frame at or before frame `index`, in presentation order.
    const KeyFrame& keyFrameFor(int index) const;

    FrameTimes times;
    std::vector<std::int64_t> stamps; ///< Presentation time stamps, ascending
    std::vector<KeyFrame> keyFrames;
};

} // namespace ocellus::io
