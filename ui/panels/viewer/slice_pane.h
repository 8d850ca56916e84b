#pragma once

#include "ui/controllers/volume_controller.h"
#include "ui/render/annotate.h"

#include <QWidget>

namespace ocellus {

/// Display state shared by the volume viewer's panes, so that they line up.
struct SharedPaneState {
    SharedPreview preview;
    double zoom = 1;  ///< Widget pixels per voxel along x
    Vector3 centre{}; ///< The volume position shown at the centre of each pane
    bool showsDetections = true;
    Appearance appearance;
    Detections highlight;
    Panes<QImage> panes; ///< Transparent outside the volume
};

/// The colour that marks the slice perpendicular to `axis`, and that slice's line in the other panes.
QColor colourOfAxis(int axis);

/// Draws a pane's name in its corner.
void paintCaption(QPainter& painter, const QString& name, const QString& detail, const QColor& colour);

/// One orthogonal slice (XY, XZ or YZ) of the volume. A click or a drag moves the crosshair; the wheel changes slice.
class SlicePane : public QWidget {
    Q_OBJECT

public:
    SlicePane(Pane pane, const SharedPaneState& state, VolumeController& controller);

    /// The largest zoom at which the whole slice is visible.
    double zoomToFit() const;

    QPointF positionOf(Voxel voxel) const;

Q_SIGNALS:
    /// `pixel` is in this pane's image, and is empty when the cursor is outside it.
    void hovered(ocellus::Voxel voxel, std::optional<QPoint> pixel);
    void zoomRequested(double factor);
    void detectionHovered(std::optional<ocellus::DetectionIndex> detection);
    void detectionClicked(ocellus::DetectionIndex detection);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    using Index3 = std::array<int, 3>;

    const VolumeViewResult& views() const { return *state_.preview->volume; }
    QRectF area() const;
    ViewTransform viewTransform() const;
    std::optional<DetectionIndex> detectionAt(QPointF position) const;
    QPoint pixelAt(QPointF position) const;
    Voxel voxelAt(QPoint pixel, int sliceOffset = 0) const;
    void moveCrosshair(QPoint by, int sliceOffset);

    Pane pane_;
    int horizontalAxis_, verticalAxis_, normalAxis_; ///< Indices of the volume's axes
    const SharedPaneState& state_;
    VolumeController& controller_;
    int wheelAngle_ = 0; ///< Accumulated wheel rotation of less than one step
};

} // namespace ocellus
