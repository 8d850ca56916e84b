#pragma once

#include "engine/data/frame.h"

#include <algorithm>

namespace ocellus::io {

/// Works out the axes of an output from the frames that go into it. They are known only after the last, since frames
/// may be skipped.
class WrittenAxes {
public:
    void add(const Frame& frame)
    {
        if (frames_ == 0) {
            series_ = frame.series;
            firstIndex_ = frame.index;
        }
        const bool startsWholeStack = frames_ > 0 || !frame.plane || frame.plane->slice == 0;
        isOneSeries_ &= frame.series == series_ && frame.index == firstIndex_ + frames_ &&
                        (startsWholeStack || !series_ || series_->times == 1);
        ++frames_;
    }

    int frames() const { return frames_; }

    /// The series of which the frames are consecutive ones. Null if there is none.
    const SeriesInfo* series() const { return isOneSeries_ ? series_.get() : nullptr; }

    /// 1 unless the frames are whole stacks of the series, or a part of its only stack.
    int slices() const
    {
        const bool areStacks = series() && (series_->times == 1 || frames_ % series_->slices == 0);
        return areStacks ? std::min(series_->slices, frames_) : 1;
    }

private:
    std::shared_ptr<const SeriesInfo> series_;
    int firstIndex_ = 0;
    int frames_ = 0;
    bool isOneSeries_ = true;
};

} // namespace ocellus::io
