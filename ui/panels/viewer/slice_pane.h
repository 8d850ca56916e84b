#pragma once

#include "ui/controllers/volume_controller.h"
#include "ui/render/annotate.h"

#include <QWidget>

namespace ocellus::panels {

/// Display state shared by the volume viewer's panes, so that they line up.
struct SharedPaneState {
    controllers::SharedPreview preview;
    double zoom = 1;       ///< Widget pixels per voxel along x
    ops::Vector3 centre{}; ///< The volume position shown at the centre of each pane
    bool showsDetections = true;
    Appearance appearance;
    Detections highlight;
    ops::Panes<QImage> panes; ///< Transparent outside the volume
};

/// The colour that marks the slice perpendicular to `axis`, and that slice's line in the other panes.
QColor colourOfAxis(int axis);

/// Draws a pane's name in its corner.
void paintCaption(QPainter& painter, const QString& name, const QString& detail, const QColor& colour);

/// One orthogonal slice (XY, XZ or YZ) of the volume. A click or a drag moves the crosshair; the wheel changes slice.
class SlicePane : public QWidget {
    Q_OBJECT

public:
    SlicePane(ops::Pane pane, const SharedPaneState& state, controllers::VolumeController& controller);

    /// The largest zoom at which the whole slice is visible.
    double zoomToFit() const;

    QPointF positionOf(ops::Voxel voxel) const;

Q_SIGNALS:
    /// `pixel` is in this pane's image, and is empty when the cursor is outside it.
    void hovered(ocellus::ops::Voxel voxel, std::optional<QPoint> pixel);
    void zoomRequested(double factor);
    void detectionHovered(std::optional<ocellus::render::DetectionIndex> detection);
    void detectionClicked(ocellus::render::DetectionIndex detection);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void paintSideMasks(QPainter& painter, const QRectF& visible) const;
    using Index3 = std::array<int, 3>;

    const runtime::VolumeViewResult& views() const { return *state_.preview->volume; }
    QRectF area() const;
    render::ViewTransform viewTransform() const;
    std::optional<render::DetectionIndex> detectionAt(QPointF position) const;
    QPoint pixelAt(QPointF position) const;
    ops::Voxel voxelAt(QPoint pixel, int sliceOffset = 0) const;
    void moveCrosshair(QPoint by, int sliceOffset);

    ops::Pane pane_;
    int horizontalAxis_, verticalAxis_, normalAxis_; ///< Indices of the volume's axes
    const SharedPaneState& state_;
    controllers::VolumeController& controller_;
    int wheelAngle_ = 0; ///< Accumulated wheel rotation of less than one step
};

} // namespace ocellus::panels
