#pragma once

#include "ui/panels/viewer/slice_pane.h"

namespace ocellus::panels {

/// Maximum intensity projection of the volume. A drag or an arrow key rotates it; a double click resets the rotation.
class ProjectionPane : public QWidget {
    Q_OBJECT

public:
    ProjectionPane(const SharedPaneState& state, controllers::VolumeController& controller);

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
    void paintOutline(QPainter& painter, const runtime::VolumeViewResult& views) const;
    void rotateBy(QPointF degrees, bool isMoving);

    const SharedPaneState& state_;
    controllers::VolumeController& controller_;
    QPointF lastPosition_;
};

} // namespace ocellus::panels
