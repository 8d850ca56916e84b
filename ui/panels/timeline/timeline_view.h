#pragma once

#include "ui/panels/timeline/timeline_painter.h"

#include <QTimer>
#include <QWidget>

namespace ocellus::panels {

/// Widget that draws profiling spans on a time axis. It is live (follows the newest spans) until the user zooms, pans,
/// measures or selects.
class TimelineView : public QWidget {
    Q_OBJECT

public:
    TimelineView();

    /// The spans on display: those of the opened trace file if there is one, else the recorded ones.
    const SpanStore& store() const { return trace_ ? *trace_ : *recorded_; }
    void add(io::SharedSpanBatch batch);

    /// Shows a trace loaded from a file. Recording continues, and is shown again when the view goes live.
    void showTrace(std::shared_ptr<const SpanStore> trace);
    void clear();

    bool isLive() const { return isLive_; }
    void setLive(bool live);
    void showRange(io::TimeRange range);

    /// The range to compute statistics for: the measured range if any, else the latest run if live, else the visible
    /// range.
    io::TimeRange profiledRange() const;

    io::TimeRange shownRange() const { return range_; }
    const std::optional<SpanSelection>& selection() const { return selection_; }
    TimelineLayout timelineLayout() const { return {store(), size(), range_}; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void liveChanged(bool live);
    void profiledRangeChanged();
    void frameSelected(ocellus::io::FrameAddress address);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    enum class Drag { None, Click, Measure, Pan };

    void refresh();
    void zoomAbout(double x, double factor);
    void moveBy(double pixels);
    void zoomToMarked();

    /// Null clears the selection.
    void select(const SpanTrack::Entry* entry);
    void selectNeighbour(int direction);
    QString describeAt(QPointF position) const;

    std::shared_ptr<SpanStore> recorded_ = std::make_shared<SpanStore>();
    std::shared_ptr<const SpanStore> trace_;
    io::TimeRange range_;
    std::optional<io::TimeRange> measured_;
    std::optional<SpanSelection> selection_;
    bool isLive_ = true;
    Drag drag_ = Drag::None;
    double dragX_ = 0;
    QTimer refreshTimer_; ///< Throttles repaints, since frames can arrive far faster than the screen refreshes
};

} // namespace ocellus::panels
