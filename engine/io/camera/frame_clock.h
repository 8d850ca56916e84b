#pragma once

#include "engine/base/span.h"
#include "engine/io/camera/camera.h"

#include <deque>

namespace ocellus::io {

/// A frame with its place in the camera's stream.
struct CameraFrame {
    RawFrame raw;
    std::int64_t number = 0;         ///< From the first frame, counting lost ones too
    std::int64_t lost = 0;           ///< How many of those never arrived whole
    std::chrono::nanoseconds time{}; ///< From the first frame
    double rate = 0;                 ///< Frames per second
    Clock::time_point arrival;
};

/// The number of frames between two of a camera's frame IDs. GigE Vision's have 16 bits, and wrap from 65535 to 1. None
/// if the counter was reset.
std::optional<std::int64_t> framesBetween(std::uint64_t previousId, std::uint64_t id);

/// Numbers a camera's frames, and gives them times that always increase.
class FrameClock {
public:
    /// Taken for a camera that states no rate, until its second frame.
    static constexpr double defaultRate = 30;

    /// Call it before the first frame, and when the camera's settings have changed.
    void restart(std::optional<double> statedRate);

    /// If the camera does not count its frames, lost ones are inferred from a gap in the time stamps.
    CameraFrame place(RawFrame raw, Clock::time_point arrival);

private:
    /// The median of the recent ones, since a camera may run below its stated rate, or on a trigger.
    Seconds usualPeriod() const;

    std::optional<double> statedRate_;
    std::deque<Seconds> periods_;
    std::optional<CameraFrame> previous_; ///< Without pixels
};

} // namespace ocellus::io
