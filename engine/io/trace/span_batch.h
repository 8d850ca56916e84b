#pragma once

#include "engine/base/span.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ocellus::io {

/// An interval on the host's clock.
struct TimeRange {
    Clock::time_point start;
    Clock::time_point end;

    static TimeRange of(const Span& span) { return {span.start, span.end}; }
    static TimeRange unbounded() { return {Clock::time_point::min(), Clock::time_point::max()}; }

    Clock::duration length() const { return end - start; }
    bool intersects(const TimeRange& other) const { return start <= other.end && other.start <= end; }
    TimeRange united(const TimeRange& other) const { return {std::min(start, other.start), std::max(end, other.end)}; }

    /// The result's length is negative if they do not intersect.
    TimeRange intersected(const TimeRange& other) const
    {
        return {std::max(start, other.start), std::min(end, other.end)};
    }
    bool operator==(const TimeRange&) const = default;
};

/// Identifies a frame of one of the open sources.
struct FrameAddress {
    int sourceId = 0;
    int frame = 0;
};

/// The spans of one frame or one tile, or one compilation.
struct SpanBatch {
    std::string device;
    std::uint64_t job = 0;   ///< Distinguishes repeated runs of the same frame
    std::vector<Span> spans; ///< Never empty
    std::optional<FrameAddress> origin;
    std::shared_ptr<const void> names; ///< Owns the spans' names if they were read from a file

    int frame() const { return spans.front().frame; }
    bool isCompilation() const { return spans.front().lane == Lane::Compile; }

    TimeRange range() const
    {
        TimeRange all = TimeRange::of(spans.front());
        for (const Span& span : spans)
            all = all.united(TimeRange::of(span));
        return all;
    }
};

using SharedSpanBatch = std::shared_ptr<const SpanBatch>;

} // namespace ocellus::io
