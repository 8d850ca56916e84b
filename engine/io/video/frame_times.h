#pragma once

#include "engine/data/frame.h"

#include <vector>

namespace ocellus::io {

/// Frame times as a file stores them.
struct TimeStamps {
    std::vector<double> seconds;      ///< Since the first frame, in presentation order
    double resolution = 0;            ///< The stamps' precision in seconds, or 0 if they are exact
    std::optional<double> statedRate; ///< From the file's header
};

/// When each frame was taken, and where frames were dropped.
///
/// If a constant rate fits the time stamps to within their rounding, times follow that rate. Otherwise the stamps are
/// used as they are.
class FrameTimes {
public:
    FrameTimes() = default;
    explicit FrameTimes(const TimeStamps& stamps);

    /// Evenly spaced, or all 0 if the rate is not known.
    FrameTimes(std::size_t count, std::optional<double> rate) : count_(count), rate_(rate) {}

    int count() const { return static_cast<int>(count_); }

    /// Frames per second, including dropped ones. The average, if the rate is variable.
    std::optional<double> rate() const { return rate_; }

    /// Wraps `image` as frame `index`, with its time.
    Frame frameOf(Image image, int index) const;

private:
    std::size_t count_ = 0;
    std::optional<double> rate_;
    std::vector<double> periods_; ///< Whole frame periods from the first frame. Empty if no frame was dropped.
    std::vector<double> seconds_; ///< Empty if the rate is constant
};

} // namespace ocellus::io
