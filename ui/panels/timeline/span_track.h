#pragma once

#include "engine/io/trace/span_batch.h"

#include <deque>

namespace ocellus::panels {

/// The profiling spans of one thread or command queue, sorted by start time. All queries use binary search, so drawing
/// a million spans costs about as much as drawing a thousand.
class SpanTrack {
public:
    struct Entry {
        Clock::time_point start;
        Clock::time_point maxEnd; ///< Latest end time of this and all earlier spans
        Clock::duration busy;     ///< Total time covered by this and all earlier spans
        const Span* span;
        const io::SpanBatch* batch;
    };
    using Iterator = std::deque<Entry>::const_iterator;

    /// The batch must stay alive until the span is removed.
    void add(const Span& span, const io::SpanBatch& batch);
    void remove(const Span& span);

    const std::deque<Entry>& entries() const { return entries_; }

    /// The first entry that ends at or after `time`.
    Iterator firstEndingFrom(Clock::time_point time) const;
    Iterator firstStartingAfter(Clock::time_point time) const;

    /// The fraction of the range that is covered by at least one span.
    double busyFraction(io::TimeRange range) const;

    /// Of the entries that intersect the range, the one nearest to its middle; null if there is none.
    const Entry* nearestIn(io::TimeRange range) const;

private:
    Clock::duration busyUntil(Clock::time_point time) const;

    std::deque<Entry> entries_;
};

} // namespace ocellus::panels
