#include "ui/panels/timeline/span_track.h"

#include <algorithm>

namespace ocellus::panels {

void SpanTrack::add(const Span& span, const io::SpanBatch& batch)
{
    // Spans arrive almost in order, so few later entries need their running totals updated.
    const bool isLast = entries_.empty() || entries_.back().start <= span.start;
    auto entry =
        entries_.insert(isLast ? entries_.cend() : firstStartingAfter(span.start), {span.start, {}, {}, &span, &batch});
    for (; entry != entries_.end(); ++entry) {
        const Entry before = entry == entries_.begin() ? Entry{.maxEnd = entry->start} : *std::prev(entry);
        entry->maxEnd = std::max(before.maxEnd, entry->span->end);
        entry->busy = before.busy + (entry->maxEnd - std::max(before.maxEnd, std::min(entry->start, entry->maxEnd)));
    }
}

void SpanTrack::remove(const Span& span)
{
    // The oldest spans are removed first, so this linear search is short.
    entries_.erase(std::ranges::find(entries_, &span, &Entry::span));
}

SpanTrack::Iterator SpanTrack::firstEndingFrom(Clock::time_point time) const
{
    return std::ranges::lower_bound(entries_, time, {}, &Entry::maxEnd);
}

SpanTrack::Iterator SpanTrack::firstStartingAfter(Clock::time_point time) const
{
    return std::ranges::upper_bound(entries_, time, {}, &Entry::start);
}

Clock::duration SpanTrack::busyUntil(Clock::time_point time) const
{
    time = std::max(time, entries_.front().start);
    const Entry& last = *std::prev(firstStartingAfter(time));
    return last.busy - std::max(last.maxEnd - time, Clock::duration{});
}

double SpanTrack::busyFraction(io::TimeRange range) const
{
    if (entries_.empty() || range.length().count() <= 0)
        return 0;
    return inMilliseconds(busyUntil(range.end) - busyUntil(range.start)) / inMilliseconds(range.length());
}

const SpanTrack::Entry* SpanTrack::nearestIn(io::TimeRange range) const
{
    const Clock::time_point middle = range.start + range.length() / 2;
    const auto later = firstStartingAfter(middle);
    const auto under = firstEndingFrom(middle);
    if (under < later && under->span->end >= middle)
        return &*under;
    const Entry* next = later != entries_.end() && later->start <= range.end ? &*later : nullptr;
    const Entry* last =
        later != entries_.begin() && std::prev(later)->span->end >= range.start ? &*std::prev(later) : nullptr;
    return next && (!last || next->start - middle < middle - last->span->end) ? next : last;
}

} // namespace ocellus::panels
