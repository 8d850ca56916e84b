#pragma once

#include "ui/timeline/timeline_painter.h"

#include <QTimer>
#include <QWidget>

namespace ocellus {

/// Draws the lanes. It follows the newest spans until the person zooms, moves, measures or selects.
class TimelineView : public QWidget {
    Q_OBJECT

public:
    TimelineView();

    /// That of the opened trace, while one is shown.
    const SpanStore& store() const { return trace_ ? *trace_ : *recorded_; }
    void add(SharedSpanBatch batch);

    /// Recording goes on behind it, and shows again when the view goes live.
    void showTrace(std::shared_ptr<const SpanStore> trace);
    void clear();

    bool isLive() const { return isLive_; }
    void setLive(bool live);
    void showRange(TimeRange range);

    /// What the person is asking about: the measured stretch, or the latest run if live, or else what is in view.
    TimeRange profiledRange() const;

    const std::optional<SpanSelection>& selection() const { return selection_; }
    TimelineLayout timelineLayout() const { return {store(), size(), range_}; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void liveChanged(bool live);
    void profiledRangeChanged();
    void frameSelected(ocellus::FrameAddress address);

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

    /// Null for none.
    void select(const SpanTrack::Entry* entry);
    void selectNeighbour(int way);
    QString describeAt(QPointF place) const;

    std::shared_ptr<SpanStore> recorded_ = std::make_shared<SpanStore>();
    std::shared_ptr<const SpanStore> trace_;
    TimeRange range_;
    std::optional<TimeRange> measured_;
    std::optional<SpanSelection> selection_;
    bool isLive_ = true;
    Drag drag_ = Drag::None;
    double gripX_ = 0;
    QTimer refresher_; ///< Frames can come far faster than the screen shows them
};

} // namespace ocellus
