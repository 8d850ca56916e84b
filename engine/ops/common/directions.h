#pragma once

#include "engine/opencl/recorder.h"

#include <cmath>
#include <numbers>

namespace ocellus::ops {

/// A unit vector.
struct Direction {
    float x, y;
};

/// `count` unit vectors, evenly spaced from 0 up to `degrees`. Computed on the host, so they are equal on all devices.
inline opencl::Buffer<Direction> directionTable(opencl::Recorder& recorder, int count, double degrees)
{
    std::vector<Direction> directions;
    for (int i = 0; i < count; ++i) {
        const double angle = degrees * i / count * std::numbers::pi / 180;
        directions.push_back({static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
    }
    return recorder.constants<Direction>(directions);
}

} // namespace ocellus::ops
