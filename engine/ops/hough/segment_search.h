#pragma once

#include "engine/ops/hough/line_points.h"

namespace ocellus::ops {

/// The segment detector's limits, low enough for near misses.
struct SegmentSearch {
    float minLength = 0;
    float maxGap = 0;
    float minScore = 0;
};

/// A short straight piece, around the pixel `along` steps down its line and `across` to the side. Mirrors
/// kernels/hough/segment_growth.cl.
struct SegmentSeed {
    LineCandidate line;
    std::int32_t along, across;
};

/// What a seed has grown into, from step `first` to step `last`. Mirrors kernels/hough/segment_growth.cl.
struct GrownSegment {
    LineCandidate line;
    std::int32_t first, last;
    std::uint32_t rank; ///< Where two share points, the higher gets them
};

namespace reference {

/// Strongest first.
std::vector<Segment> findSegments(const Image& input, const SegmentSearch& search);

} // namespace reference
} // namespace ocellus::ops
