#pragma once

#include "ui/panels/timeline/timeline_layout.h"

class QPainter;

namespace ocellus::panels {

/// The selected span, and all the span batches of its frame.
struct SpanSelection {
    const Span* span = nullptr;
    const io::SpanBatch* batch = nullptr;
    std::vector<io::SharedSpanBatch> frame; ///< Keeps `span` and `batch` alive
};

/// Draws the labels and the row backgrounds.
void paintBackground(QPainter& painter, const TimelineLayout& layout);

/// Draws the time axis, the spans, the memory graphs and each group's summary (busy percentage or peak memory).
void paintTracks(QPainter& painter, const TimelineLayout& layout);

/// Draws only the spans, as thin rows that fill `area`.
void paintStrip(QPainter& painter, const TimelineLayout& layout, const QRectF& area);

/// Dims all other frames, and draws arrows from the spans that the selection waited for.
void paintSelection(QPainter& painter, const TimelineLayout& layout, const SpanSelection& selection);

void paintMeasuredRange(QPainter& painter, const TimelineLayout& layout, io::TimeRange measured);

} // namespace ocellus::panels
