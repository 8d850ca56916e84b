#pragma once

#include "engine/data/frame.h"

#include <deque>
#include <map>

namespace ocellus::analysis {

/// Stores the recent positions of tracked objects, for drawing their trails.
class Trails {
public:
    static constexpr int frames = 12;

    /// Frames must come in order.
    void extend(const FrameResult& result);

    /// The trail of each object in the latest frame that has one.
    std::vector<std::vector<Point>> of(const FrameResult& latest) const;

private:
    struct Observation {
        int frame = 0;
        Point position{};
    };

    std::map<int, std::deque<Observation>> byTrack_;
};

} // namespace ocellus::analysis
