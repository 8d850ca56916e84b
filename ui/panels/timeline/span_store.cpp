#include "ui/panels/timeline/span_store.h"

#include <algorithm>
#include <ranges>

namespace ocellus::panels {

void SpanStore::add(io::SharedSpanBatch batch)
{
    for (const Span& span : batch->spans)
        tracks_[TrackKey::of(span, *batch)].add(span, *batch);
    spans_ += batch->spans.size();
    if (!batch->isCompilation() || isEmpty())
        updateLatestRun(*batch);
    const io::TimeRange range = batch->range();
    const bool isCompilation = batch->isCompilation();
    batches_.push_back({std::move(batch), range, isCompilation});

    for (; spans_ > maxSpans_ && batches_.size() > 1; batches_.pop_front()) {
        const io::SpanBatch& oldest = *batches_.front().batch;
        for (const Span& span : oldest.spans)
            tracks_.at(TrackKey::of(span, oldest)).remove(span);
        spans_ -= oldest.spans.size();
    }
}

void SpanStore::updateLatestRun(const io::SpanBatch& batch)
{
    // Check span by span, because compiling kernels can cause a pause within one frame.
    constexpr std::chrono::milliseconds longPause(250);
    std::vector<const Span*> inOrder(batch.spans.size());
    std::ranges::transform(batch.spans, inOrder.begin(), [](const Span& span) { return &span; });
    std::ranges::sort(inOrder, {}, &Span::start);
    if (std::ranges::all_of(batches_, &StoredBatch::isCompilation))
        latest_ = Clock::time_point::min();
    for (const Span* next : inOrder) {
        if (next->start > latest_ + longPause) {
            // Encoding a result that was queued, or only redrawn, does not start a new run.
            if (next->lane == Lane::Encode && latest_ != Clock::time_point::min())
                continue;
            runStart_ = next->start;
        }
        latest_ = std::max(latest_, next->end);
    }
}

std::size_t SpanStore::count(Lane lane) const
{
    std::size_t total = 0;
    for (const auto& [key, track] : tracks_)
        total += key.lane == lane ? track.entries().size() : 0;
    return total;
}

std::vector<io::SharedSpanBatch> SpanStore::batchesIn(io::TimeRange range, std::size_t maxSpans) const
{
    std::vector<io::SharedSpanBatch> found;
    std::size_t spans = 0;
    for (const StoredBatch& stored : std::views::reverse(batches_)) {
        if (stored.isCompilation || (spans < maxSpans && stored.range.intersects(range))) {
            found.push_back(stored.batch);
            spans += stored.batch->spans.size();
        }
    }
    std::ranges::reverse(found);
    return found;
}

std::vector<io::SharedSpanBatch> SpanStore::frameOf(const io::SpanBatch& batch) const
{
    std::vector<io::SharedSpanBatch> found;
    for (const StoredBatch& stored : batches_) {
        const io::SpanBatch& other = *stored.batch;
        if (&other == &batch || (other.job == batch.job && !stored.isCompilation && !batch.isCompilation() &&
                                 other.frame() == batch.frame()))
            found.push_back(stored.batch);
    }
    return found;
}

io::TimeRange SpanStore::fullRange() const
{
    io::TimeRange all = batches_.back().range;
    for (const auto& [key, track] : tracks_) {
        if (!track.entries().empty())
            all = all.united({track.entries().front().start, track.entries().back().maxEnd});
    }
    return all;
}

io::TimeRange SpanStore::recentActivity() const
{
    constexpr std::size_t framesToFollow = 5;
    Clock::time_point start = latest_;
    for (std::size_t i = batches_.size() - std::min(batches_.size(), framesToFollow); i < batches_.size(); ++i)
        start = std::min(start, batches_[i].range.start);
    return {std::max(start, runStart_), latest_};
}

} // namespace ocellus::panels
