#pragma once

#include "ui/timeline/timeline_layout.h"

class QPainter;

namespace ocellus {

/// One span, and all the work on its frame.
struct SpanSelection {
    const Span* span = nullptr;
    const SpanBatch* batch = nullptr;
    std::vector<SharedSpanBatch> frame; ///< Keeps those two alive
};

/// The labels, and the empty rows.
void paintBackground(QPainter& painter, const TimelineLayout& layout);

/// The axis, the spans, the memory graphs and each band's figure.
void paintTracks(QPainter& painter, const TimelineLayout& layout);

/// Dims all other frames, and draws arrows from whatever this one waited for.
void paintSelection(QPainter& painter, const TimelineLayout& layout, const SpanSelection& selection);

void paintMeasuredRange(QPainter& painter, const TimelineLayout& layout, TimeRange measured);

} // namespace ocellus
