#pragma once

#include "ui/viewer/slice_pane.h"

namespace ocellus {

/// The brightest voxel along each line of sight. A drag or an arrow key turns it, and a double click faces it front on.
class ProjectionPane : public QWidget {
    Q_OBJECT

public:
    ProjectionPane(const SharedPaneState& state, VolumeController& watch);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF area() const;
    void paintOutline(QPainter& painter, const VolumeViewResult& views) const;
    void turnBy(QPointF degrees, bool isMoving);

    const SharedPaneState& state_;
    VolumeController& watch_;
    QPointF grip_;
};

} // namespace ocellus
