#include "ui/panels/viewer/projection_pane.h"

#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus::panels {

ProjectionPane::ProjectionPane(const SharedPaneState& state, controllers::VolumeController& controller)
    : state_(state), controller_(controller)
{
    setAccessibleName(tr("Projection"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
}

QRectF ProjectionPane::area() const
{
    // The projection is sized for the volume's diagonal and is seldom full, so it may overlap the caption.
    constexpr double topOffset = 8;
    const double side = std::min<double>(width(), height());
    return {(width() - side) / 2, (height() - side) / 2 + topOffset, side, side};
}

void ProjectionPane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), widgets::colours().canvas);
    if (!state_.preview)
        return;
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(area(), state_.panes.back());
    paintOutline(painter, *state_.preview->volume);
    paintCaption(painter, accessibleName(), tr("drag to rotate"), widgets::colours().dim);
}

void ProjectionPane::paintOutline(QPainter& painter, const runtime::VolumeViewResult& views) const
{
    const ops::VolumeCamera camera(views.format, views.view.rotation);
    const auto positionOf = [&, shown = area()](const ops::Vector3& position) {
        const ops::Vector3 inView = camera.toView(position);
        return shown.topLeft() + shown.width() * QPointF(inView[0], inView[1]);
    };
    const std::array lengths{views.format.slice.shape.width, views.format.slice.shape.height, views.format.depth};
    const auto cornerAt = [&](unsigned corner) {
        const auto along = [&](unsigned axis) { return (corner >> axis & 1U) * lengths.at(axis) - 0.5; };
        return positionOf({along(0), along(1), along(2)});
    };

    // The three edges that start at the origin get the axis colours.
    QColor faint = widgets::colours().dim;
    faint.setAlphaF(0.45F);
    for (unsigned corner = 0; corner < 8; ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
            painter.setPen(corner == 0 ? colourOfAxis(axis) : faint);
            if ((corner >> axis & 1U) == 0)
                painter.drawLine(cornerAt(corner), cornerAt(corner | 1U << axis));
        }
    }
    const auto [x, y, z] = views.view.crosshair;
    painter.setPen(QPen(widgets::colours().accent, 1.5));
    painter.drawEllipse(positionOf({1.0 * x, 1.0 * y, 1.0 * z}), 4, 4);
}

void ProjectionPane::resizeEvent(QResizeEvent* /*event*/)
{
    // Round the size up, so that resizing the window does not request a new projection at every pixel.
    constexpr int step = 64;
    controller_.setProjectionSide(std::clamp(ceilDiv(qRound(area().width() * devicePixelRatioF()), step), 2, 16) *
                                  step);
}

void ProjectionPane::rotateBy(QPointF degrees, bool isMoving)
{
    const ops::Rotation now = controller_.rotation();
    controller_.rotateTo({std::remainder(now.yaw + degrees.x(), 360), std::clamp(now.pitch + degrees.y(), -90.0, 90.0)},
                         isMoving);
}

void ProjectionPane::mousePressEvent(QMouseEvent* event)
{
    lastPosition_ = event->position();
    setCursor(Qt::ClosedHandCursor);
}

void ProjectionPane::mouseMoveEvent(QMouseEvent* event)
{
    constexpr double degreesPerPixel = 0.5;
    rotateBy(degreesPerPixel * (event->position() - std::exchange(lastPosition_, event->position())), true);
}

void ProjectionPane::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    setCursor(Qt::OpenHandCursor);
    rotateBy({}, false);
}

void ProjectionPane::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    controller_.rotateTo({}, false);
}

void ProjectionPane::keyPressEvent(QKeyEvent* event)
{
    const QPoint arrow = widgets::arrowDirection(*event);
    event->setAccepted(!arrow.isNull());
    constexpr double degreesPerPress = 10;
    if (event->isAccepted())
        rotateBy(degreesPerPress * QPointF(arrow), false);
}

} // namespace ocellus::panels
