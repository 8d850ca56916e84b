#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/hough/hough_view.h"
#include "engine/ops/operation.h"

#include <cmath>

// The first stage of `lines` and `segments`: Hough line candidates, fitted to an image's edges and strokes.

namespace ocellus::ops {

/// A cell of the accumulator, which the kernels hold as an int2.
struct Peak {
    std::int32_t rho, angle;
};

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

/// The candidates, strongest first, and the points that support them. `shown` is the image for the next step.
struct LineCandidates {
    opencl::Buffer<PointBlock> blocks;
    opencl::Buffer<std::uint32_t> points;
    opencl::Buffer<std::uint32_t> owners; ///< For each point, the rank of the strongest candidate through it
    opencl::AppendBuffer<LineCandidate> ranked;
    opencl::DeviceImage shown;
};

/// Finds the candidates that are supported by at least `minLength` pixels of points.
LineCandidates findLineCandidates(opencl::Recorder& recorder, const opencl::DeviceImage& input, float minLength,
                                  HoughView view);

Footprint lineCandidatesFootprint(const Settings& settings, Shape input);

/// The segment detector's settings.
struct SegmentSearch {
    float minLength = 0;
    float maxGap = 0;
    float minScore = 0;

    bool accepts(const Segment& segment) const
    {
        return segment.score >= minScore && std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1) >= minLength;
    }

    /// Chunks at ends and gaps are too sparse to count, so a candidate's support may be only half its segment's length.
    float minSupport() const { return minLength / 2; }
};

namespace reference {

/// Strongest first.
std::vector<Line> findLines(const Image& input, float minLength);
std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search);

} // namespace reference
} // namespace ocellus::ops
