#pragma once

#include "engine/core/span.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <span>

namespace ocellus {

struct TimeRange {
    Clock::time_point start;
    Clock::time_point end;

    Clock::duration length() const { return end - start; }
};

/// The most recent spans of each lane, in order of their start.
class SpanStore {
public:
    explicit SpanStore(std::size_t mostPerLane = 100'000) : mostPerLane_(mostPerLane) {}

    /// The spans of one frame.
    void add(std::span<const Span> batch);

    std::size_t count(Lane lane) const { return lanes_.at(static_cast<std::size_t>(lane)).spans.size(); }

    /// What is worth following: the last few frames, back to the last long pause.
    std::optional<TimeRange> recentActivity() const;

    /// The share of the range in which the lane has at least one span.
    double busyShare(Lane lane, TimeRange range) const;

    /// Visits the spans that touch the range, found by bisection.
    template <typename Visit>
    void forEachIn(Lane lane, TimeRange range, Visit visit) const
    {
        const auto& [spans, longest] = lanes_.at(static_cast<std::size_t>(lane));
        auto span = std::ranges::lower_bound(spans, range.start - longest, {}, &Span::start);
        for (; span != spans.end() && span->start <= range.end; ++span) {
            if (span->end >= range.start)
                visit(*span);
        }
    }

private:
    struct LaneSpans {
        std::deque<Span> spans;
        Clock::duration longest{};
    };

    std::size_t mostPerLane_;
    std::array<LaneSpans, laneNames.size()> lanes_;
    std::deque<TimeRange> recentFrames_;
};

} // namespace ocellus
