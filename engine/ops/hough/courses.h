#pragma once

#include "engine/cl/recorder.h"
#include "engine/ops/hough/show.h"
#include "engine/ops/operation.h"

#include <cmath>

// What `lines` and `segments` share: the straight courses that a picture's edges and strokes follow.

namespace ocellus {

/// As in kernels/hough/line_walk.cl.
struct LineCandidate {
    float pivot, at, tilt;
    std::int32_t steep;
};

/// As Block in kernels/hough/line_point.cl.
struct PointBlock {
    std::uint32_t mask, first;
};

struct Courses {

    Buffer<PointBlock> blocks;
    Buffer<std::uint32_t> points;
    Buffer<std::uint32_t> owners; ///< For each point, the rank of the strongest course through it
    DeviceList<LineCandidate> ranked;
    DeviceImage shown;
};

/// The courses whose points add up to at least `leastLength` pixels.
Courses findCourses(Recorder& recorder, const DeviceImage& input, float leastLength, HoughView view);

Footprint coursesFootprint(const Settings& settings, Shape input);

struct SegmentSearch {
    float leastLength = 0;
    float longestGap = 0;
    float leastScore = 0;

    bool accepts(const Segment& segment) const
    {
        return segment.score >= leastScore &&
               std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1) >= leastLength;
    }

    /// Ends and gaps fall in chunks too sparse to count, so a course may show only half of its shortest segment.
    float leastSupport() const { return leastLength / 2; }
};

namespace reference {

/// Strongest first.
std::vector<Line> findLines(const Image& input, float leastLength);
std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search);

} // namespace reference
} // namespace ocellus
