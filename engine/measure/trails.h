#pragma once

#include "engine/core/frame.h"

#include <deque>
#include <map>

namespace ocellus {

/// Remembers where tracked circles have lately been.
class Trails {
public:
    static constexpr int frames = 12;

    /// Frames come in order.
    void extend(const FrameResult& result);

    /// Of each circle of the latest frame that has one.
    std::vector<std::vector<Point>> of(const FrameResult& latest) const;

private:
    struct Sighting {
        int frame = 0;
        Point place{};
    };

    std::map<int, std::deque<Sighting>> byTrack_;
};

} // namespace ocellus
