#pragma once

#include "engine/annotate/annotate.h"
#include "ui/workspace/volume_controller.h"

#include <QWidget>

namespace ocellus {

/// How the three sections lie on the screen. They share it, so that they line up.
struct SharedPaneState {
    SharedPreview preview;
    double zoom = 1;          ///< Screen units for each voxel along x
    Vector3 selectionModel{}; ///< The place in the volume that is at the middle of each pane
    bool showsDetections = true;
    Appearance appearance;
    Detections highlight;
    Panes<QImage> panes; ///< Clear where there is no voxel
};

/// Each axis has its colour, for the section across it and for that section's line in the others.
QColor colourOfAxis(int axis);

/// Draws a pane's name in its corner.
void paintCaption(QPainter& painter, const QString& name, const QString& detail, const QColor& colour);

/// One section through the volume. A click or a drag moves the crossing, and the wheel goes through the slices.
class SlicePane : public QWidget {
    Q_OBJECT

public:
    SlicePane(Pane pane, const SharedPaneState& state, VolumeController& watch);

    /// The largest zoom at which all of it shows.
    double zoomToFit() const;

    QPointF positionOf(Voxel voxel) const;

Q_SIGNALS:
    /// `pixel` is in this pane's picture. There is none when the cursor is off it.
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
    using Place = std::array<int, 3>;

    const VolumeViewResult& views() const { return *state_.preview->volume; }
    QRectF area() const;
    ViewTransform viewTransform() const;
    std::optional<DetectionIndex> detectionAt(QPointF position) const;
    QPoint pixelAt(QPointF position) const;
    Voxel voxelAt(QPoint pixel, int deeper = 0) const;
    void nudge(QPoint by, int deeper);

    Pane pane_;
    int across_, down_, through_; ///< The volume's axes
    const SharedPaneState& state_;
    VolumeController& watch_;
    int wheelAngle_ = 0; ///< Not yet enough for a step
};

} // namespace ocellus
