#pragma once

#include "engine/cl/recorder.h"
#include "engine/ops/hough/hough_view.h"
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

struct LineCandidates {

    Buffer<PointBlock> blocks;
    Buffer<std::uint32_t> points;
    Buffer<std::uint32_t> owners; ///< For each point, the rank of the strongest course through it
    AppendBuffer<LineCandidate> ranked;
    DeviceImage shown;
};

/// The courses whose points add up to at least `minLength` pixels.
LineCandidates findLineCandidates(Recorder& recorder, const DeviceImage& input, float minLength, HoughView view);

Footprint lineCandidatesFootprint(const Settings& settings, Shape input);

struct SegmentSearch {
    float minLength = 0;
    float maxGap = 0;
    float minScore = 0;

    bool accepts(const Segment& segment) const
    {
        return segment.score >= minScore && std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1) >= minLength;
    }

    /// Ends and gaps fall in chunks too sparse to count, so a course may show only half of its shortest segment.
    float minSupport() const { return minLength / 2; }
};

namespace reference {

/// Strongest first.
std::vector<Line> findLines(const Image& input, float minLength);
std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search);

} // namespace reference
} // namespace ocellus
