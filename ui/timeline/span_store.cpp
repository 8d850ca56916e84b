#include "ui/timeline/span_store.h"

#include <utility>
#include <vector>

namespace ocellus {

void SpanStore::add(std::span<const Span> batch)
{
    for (const Span& span : batch) {
        auto& [spans, longest] = lanes_.at(static_cast<std::size_t>(span.lane));
        spans.insert(std::ranges::upper_bound(spans, span.start, {}, &Span::start), span);
        longest = std::max(longest, span.duration());
        if (spans.size() > mostPerLane_)
            spans.pop_front();
    }

    // A pause can also lie within one frame, while its kernels compile.
    constexpr std::chrono::milliseconds longPause(250);
    constexpr std::size_t framesToFollow = 5;
    std::vector<Span> inOrder(batch.begin(), batch.end());
    std::ranges::sort(inOrder, {}, &Span::start);
    bool started = false;
    for (const Span& span : inOrder) {
        if (!recentFrames_.empty() && span.start > recentFrames_.back().end + longPause)
            recentFrames_.clear();
        if (!std::exchange(started, true) || recentFrames_.empty())
            recentFrames_.push_back({span.start, span.end});
        recentFrames_.back().end = std::max(recentFrames_.back().end, span.end);
    }
    if (recentFrames_.size() > framesToFollow)
        recentFrames_.pop_front();
}

std::optional<TimeRange> SpanStore::recentActivity() const
{
    if (recentFrames_.empty())
        return std::nullopt;
    return TimeRange{std::ranges::min(recentFrames_, {}, &TimeRange::start).start,
                     std::ranges::max(recentFrames_, {}, &TimeRange::end).end};
}

double SpanStore::busyShare(Lane lane, TimeRange range) const
{
    Clock::duration busy{};
    Clock::time_point counted = range.start;
    forEachIn(lane, range, [&](const Span& span) {
        const Clock::time_point end = std::min(span.end, range.end);
        busy += std::max(end - std::max(span.start, counted), Clock::duration{});
        counted = std::max(counted, end);
    });
    return range.length().count() > 0 ? inMilliseconds(busy) / inMilliseconds(range.length()) : 0;
}

} // namespace ocellus
