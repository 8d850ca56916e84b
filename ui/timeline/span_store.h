#pragma once

#include "ui/timeline/span_track.h"

#include <map>

namespace ocellus {

/// A thread of the host, or a queue of a device.
struct TrackKey {
    std::string device; ///< Empty for the host
    Lane lane = Lane::Decode;
    int thread = 0;

    static TrackKey of(const Span& span, const SpanBatch& batch)
    {
        return {isDeviceLane(span.lane) ? batch.device : "", span.lane, span.thread};
    }
    auto operator<=>(const TrackKey&) const = default;
};

/// The most recent spans: by frame as they came, and by track to draw them.
class SpanStore {
public:
    explicit SpanStore(std::size_t maxSpans = 1 << 20) : maxSpans_(maxSpans) {}

    void add(SharedSpanBatch batch);

    const std::map<TrackKey, SpanTrack>& tracks() const { return tracks_; }
    std::size_t count(Lane lane) const;
    bool isEmpty() const { return batches_.empty(); }

    /// Those that touch the range, but no more than the latest `maxSpans`; and all compilations. For any thread.
    std::vector<SharedSpanBatch> batchesIn(TimeRange range, std::size_t maxSpans = SIZE_MAX) const;

    /// All that belong to the same run of the same frame as this one.
    std::vector<SharedSpanBatch> frameOf(const SpanBatch& batch) const;

    // These three need a store that is not empty.

    TimeRange fullRange() const;

    /// Back to the last long pause.
    TimeRange latestRun() const { return {runStart_, latest_}; }

    /// What is worth following: the last few frames of that run.
    TimeRange recentActivity() const;

private:
    struct Held {
        SharedSpanBatch batch;
        TimeRange range;
        bool isCompilation = false;
    };

    void followRun(const SpanBatch& batch);

    std::size_t maxSpans_;
    std::size_t spans_ = 0;
    std::deque<Held> batches_;
    std::map<TrackKey, SpanTrack> tracks_;
    Clock::time_point runStart_ = Clock::time_point::min(), latest_ = Clock::time_point::min();
};

} // namespace ocellus
