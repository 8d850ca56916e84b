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
        return {isQueue(span.lane) ? batch.device : "", span.lane, span.thread};
    }
    auto operator<=>(const TrackKey&) const = default;
};

/// The most recent spans: by frame as they came, and by track to draw them.
class SpanStore {
public:
    explicit SpanStore(std::size_t mostSpans = 1 << 20) : mostSpans_(mostSpans) {}

    void add(SharedBatch batch);

    const std::map<TrackKey, SpanTrack>& tracks() const { return tracks_; }
    std::size_t count(Lane lane) const;
    bool isEmpty() const { return batches_.empty(); }

    /// Those that touch the range, but no more than the latest `mostSpans`; and all compilations. For any thread.
    std::vector<SharedBatch> batchesIn(TimeRange range, std::size_t mostSpans = SIZE_MAX) const;

    /// All that belong to the same run of the same frame as this one.
    std::vector<SharedBatch> frameOf(const SpanBatch& batch) const;

    // These three need a store that is not empty.

    TimeRange everything() const;

    /// Back to the last long pause.
    TimeRange latestRun() const { return {runStart_, latest_}; }

    /// What is worth following: the last few frames of that run.
    TimeRange recentActivity() const;

private:
    struct Held {
        SharedBatch batch;
        TimeRange range;
        bool isCompilation = false;
    };

    void followRun(const SpanBatch& batch);

    std::size_t mostSpans_;
    std::size_t spans_ = 0;
    std::deque<Held> batches_;
    std::map<TrackKey, SpanTrack> tracks_;
    Clock::time_point runStart_ = Clock::time_point::min(), latest_ = Clock::time_point::min();
};

} // namespace ocellus
