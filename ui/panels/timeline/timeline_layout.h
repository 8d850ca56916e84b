#pragma once

#include "ui/panels/timeline/span_store.h"

#include <QCoreApplication>
#include <QRectF>

namespace ocellus::panels {

/// Geometry of the timeline: maps tracks to rows, and times to x coordinates.
class TimelineLayout {
    Q_DECLARE_TR_FUNCTIONS(TimelineLayout)

public:
    /// The rows under one label: a lane with a row per thread, a device's memory graph, or a device's name.
    struct TrackGroup {
        enum class Kind { Spans, MemoryGraph, Heading };

        Kind kind = Kind::Spans;
        QString label;
        Lane lane = Lane::Compute;
        std::vector<const SpanTrack*> tracks;
        QRectF area;

        double weight() const;
        QRectF rowOf(std::size_t track) const;
    };

    static constexpr double labelWidth = 92, summaryWidth = 68, axisHeight = 20, minGroupHeight = 14;

    /// Keeps a reference to the store. Create a new layout for each use.
    TimelineLayout(const SpanStore& store, QSizeF size, io::TimeRange range);

    const std::vector<TrackGroup>& groups() const { return groups_; }

    QRectF plot() const { return plot_; }
    io::TimeRange range() const { return range_; }
    double xOf(Clock::time_point time) const;
    Clock::time_point timeAt(double x) const;

    /// The span's rectangle, not clipped to the plot.
    QRectF barOf(const Span& span, const io::SpanBatch& batch) const;
    const SpanTrack& trackOf(const Span& span, const io::SpanBatch& batch) const
    {
        return store_.tracks().at(TrackKey::of(span, batch));
    }

    /// Hit tests. Both return null if nothing is there.
    const TrackGroup* groupAt(double y) const;
    const SpanTrack::Entry* entryAt(QPointF position) const;

private:
    void addLane(Lane lane, const std::string& device = {});
    void addDevice(const std::string& device, bool isNamed);

    const SpanStore& store_;
    QRectF plot_;
    io::TimeRange range_;
    std::vector<TrackGroup> groups_;
};

Clock::duration scaled(Clock::duration duration, double factor);

/// The device memory allocated at `time`, for a MemoryGraph group.
std::size_t allocatedBytesAt(const TimelineLayout::TrackGroup& group, Clock::time_point time);

} // namespace ocellus::panels
