#pragma once

#include "ui/panels/timeline/span_track.h"

#include <map>

namespace ocellus::panels {

/// Identifies a timeline track: a host thread or a device's command queue.
struct TrackKey {
    std::string device; ///< Empty for a host thread
    Lane lane = Lane::Decode;
    int thread = 0;

    static TrackKey of(const Span& span, const io::SpanBatch& batch)
    {
        return {isDeviceLane(span.lane) ? batch.device : "", span.lane, span.thread};
    }
    auto operator<=>(const TrackKey&) const = default;
};

/// Bounded store of the latest profiling spans, indexed by batch in order of arrival, and by track for drawing.
class SpanStore {
public:
    explicit SpanStore(std::size_t maxSpans = 1 << 20) : maxSpans_(maxSpans) {}

    void add(io::SharedSpanBatch batch);

    const std::map<TrackKey, SpanTrack>& tracks() const { return tracks_; }
    std::size_t count(Lane lane) const;
    bool isEmpty() const { return batches_.empty(); }

    /// The latest batches that intersect the range, up to about `maxSpans` spans, plus all compilations. The result may
    /// be used on any thread.
    std::vector<io::SharedSpanBatch> batchesIn(io::TimeRange range, std::size_t maxSpans = SIZE_MAX) const;

    /// All batches of the same job and frame as this one.
    std::vector<io::SharedSpanBatch> frameOf(const io::SpanBatch& batch) const;

    // The next three require a non-empty store.

    io::TimeRange fullRange() const;

    /// The time since the last long pause.
    io::TimeRange latestRun() const { return {runStart_, latest_}; }

    /// The last few frames of the latest run, which the live view follows.
    io::TimeRange recentActivity() const;

private:
    struct StoredBatch {
        io::SharedSpanBatch batch;
        io::TimeRange range;
        bool isCompilation = false;
    };

    void updateLatestRun(const io::SpanBatch& batch);

    std::size_t maxSpans_;
    std::size_t spans_ = 0;
    std::deque<StoredBatch> batches_;
    std::map<TrackKey, SpanTrack> tracks_;
    Clock::time_point runStart_ = Clock::time_point::min(), latest_ = Clock::time_point::min();
};

} // namespace ocellus::panels
