#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/hough/hough_view.h"
#include "engine/ops/operation.h"

// The first stage of `lines` and `segments`: the points of an image's edges and of its strokes' centre lines.

namespace ocellus::ops {

/// The line across = at + tilt × (along − pivot), where `along` is y if steep and else x. Mirrors
/// kernels/hough/line_walk.cl.
struct LineCandidate {
    float pivot, at, tilt;
    std::int32_t steep;
};

/// Index of the points in 8×4 pixels: a bit per pixel, and the first point's index. Mirrors
/// kernels/hough/line_point.cl.
struct PointBlock {
    std::uint32_t mask, first;
};

/// A vertex of a region of interest. Mirrors kernels/hough/line_marks.cl.
struct RegionVertex {
    float x, y;
    std::int32_t closes;
};

/// The points of the whole image, on the device. `shown` is the image for the next step.
struct LinePoints {
    opencl::Buffer<PointBlock> blocks;
    opencl::AppendBuffer<std::uint32_t> points;
    opencl::Buffer<std::uint32_t> votes; ///< The Hough accumulator, with a row for each angle
    int rhoCells = 0;                    ///< 0 if the points did not vote
    opencl::DeviceImage shown;
};

/// Whether the points vote in a Hough accumulator. They always do if it is to be shown.
enum class Voting { No, Yes };

/// Keeps only the points in the settings' regions. Calls Recorder::endPass().
LinePoints findLinePoints(opencl::Recorder& recorder, const opencl::DeviceImage& input, const Settings& settings,
                          Voting voting);

Footprint linePointsFootprint(const Settings& settings, Shape input);

} // namespace ocellus::ops
