#pragma once

#include "engine/data/units.h"

namespace ocellus::analysis {

/// How far the scene at the middle of an aligned frame had moved from the reference, in the frame's unit.
struct Drift {
    int frame = 0;
    double x = 0, y = 0;

    /// None if the frame was not aligned.
    static std::optional<Drift> of(const FrameResult& result)
    {
        if (!result.motion || !result.motion->isPlaced)
            return std::nullopt;
        const Shape shape = result.frame.image.shape();
        const Point middle{static_cast<float>(shape.width - 1) / 2, static_cast<float>(shape.height - 1) / 2};
        const Point moved = transformPoint(result.motion->matrix, middle);
        const UnitScale scale = UnitScale::of(result);
        return Drift{result.frame.index, scale.x * (moved.x - middle.x), scale.y * (moved.y - middle.y)};
    }
};

} // namespace ocellus::analysis
