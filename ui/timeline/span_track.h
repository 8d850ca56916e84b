#pragma once

#include "engine/trace/span_batch.h"

#include <deque>

namespace ocellus {

/// The spans of one thread or one queue, in order of their start. Every question is answered by bisection, so a view of
/// a million spans costs what a view of a thousand does.
class SpanTrack {
public:
    struct Entry {
        Clock::time_point start;
        Clock::time_point reach; ///< The latest end so far
        Clock::duration busy;    ///< The time covered so far
        const Span* span;
        const SpanBatch* batch;
    };
    using Iterator = std::deque<Entry>::const_iterator;

    /// The batch must stay until its span is removed.
    void add(const Span& span, const SpanBatch& batch);
    void remove(const Span& span);

    const std::deque<Entry>& entries() const { return entries_; }

    /// No earlier one lasts until that time.
    Iterator firstEndingFrom(Clock::time_point time) const;
    Iterator firstStartingAfter(Clock::time_point time) const;

    /// The share of the range in which there is at least one span.
    double busyFraction(TimeRange range) const;

    /// The one nearest to the middle of the range, among those that touch it; else null.
    const Entry* nearestIn(TimeRange range) const;

private:
    Clock::duration busyUntil(Clock::time_point time) const;

    std::deque<Entry> entries_;
};

} // namespace ocellus
