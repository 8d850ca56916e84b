#pragma once

#include "ui/timeline/span_store.h"

#include <QWidget>

namespace ocellus {

/// Draws the lanes. It follows the newest spans until the person zooms with the wheel or drags.
class TimelineView : public QWidget {
    Q_OBJECT

public:
    TimelineView();

    const SpanStore& store() const { return store_; }
    void add(std::span<const Span> batch);

    void setLive(bool live);

    QSize sizeHint() const override;

Q_SIGNALS:
    void liveChanged(bool live);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    QRectF rowOf(Lane lane) const;
    double xOf(Clock::time_point time) const;
    Clock::time_point timeAt(double x) const;
    void paintAxis(QPainter& painter) const;
    void paintLane(QPainter& painter, Lane lane) const;
    QString describeSpanAt(QPointF place) const;

    SpanStore store_;
    TimeRange range_;
    bool live_ = true;
    double gripX_ = 0;
};

} // namespace ocellus
