#include "ui/viewer/projection_pane.h"

#include "ui/style/keys.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus {

ProjectionPane::ProjectionPane(const SharedPaneState& state, VolumeController& watch) : state_(state), watch_(watch)
{
    setAccessibleName(tr("Projection"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
}

QRectF ProjectionPane::area() const
{
    // The view has room for the diagonal, which it seldom needs, so it may reach under the caption.
    constexpr double toLower = 8;
    const double side = std::min<double>(width(), height());
    return {(width() - side) / 2, (height() - side) / 2 + toLower, side, side};
}

void ProjectionPane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours().canvas);
    if (!state_.preview)
        return;
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(area(), state_.panes.back());
    paintOutline(painter, *state_.preview->volume);
    paintCaption(painter, accessibleName(), tr("drag to turn"), colours().dim);
}

void ProjectionPane::paintOutline(QPainter& painter, const VolumeViewResult& views) const
{
    const VolumeCamera camera(views.format, views.view.rotation);
    const auto positionOf = [&, shown = area()](const Vector3& place) {
        const Vector3 inView = camera.toView(place);
        return shown.topLeft() + shown.width() * QPointF(inView[0], inView[1]);
    };
    const std::array lengths{views.format.slice.shape.width, views.format.slice.shape.height, views.format.depth};
    const auto cornerAt = [&](unsigned corner) {
        const auto along = [&](unsigned axis) { return (corner >> axis & 1U) * lengths.at(axis) - 0.5; };
        return positionOf({along(0), along(1), along(2)});
    };

    // The three edges that start at the origin show the axes.
    QColor faint = colours().dim;
    faint.setAlphaF(0.45F);
    for (unsigned corner = 0; corner < 8; ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
            painter.setPen(corner == 0 ? colourOfAxis(axis) : faint);
            if ((corner >> axis & 1U) == 0)
                painter.drawLine(cornerAt(corner), cornerAt(corner | 1U << axis));
        }
    }
    const auto [x, y, z] = views.view.crosshair;
    painter.setPen(QPen(colours().accent, 1.5));
    painter.drawEllipse(positionOf({1.0 * x, 1.0 * y, 1.0 * z}), 4, 4);
}

void ProjectionPane::resizeEvent(QResizeEvent* /*event*/)
{
    // In steps, so that resizing the window does not ask for a projection at every pixel.
    constexpr int step = 64;
    watch_.setProjectionSide(std::clamp(ceilDiv(qRound(area().width() * devicePixelRatioF()), step), 2, 16) * step);
}

void ProjectionPane::turnBy(QPointF degrees, bool isMoving)
{
    const Rotation now = watch_.rotation();
    watch_.rotateTo({std::remainder(now.yaw + degrees.x(), 360), std::clamp(now.pitch + degrees.y(), -90.0, 90.0)},
                    isMoving);
}

void ProjectionPane::mousePressEvent(QMouseEvent* event)
{
    grip_ = event->position();
    setCursor(Qt::ClosedHandCursor);
}

void ProjectionPane::mouseMoveEvent(QMouseEvent* event)
{
    constexpr double degreesPerPixel = 0.5;
    turnBy(degreesPerPixel * (event->position() - std::exchange(grip_, event->position())), true);
}

void ProjectionPane::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    setCursor(Qt::OpenHandCursor);
    turnBy({}, false);
}

void ProjectionPane::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    watch_.rotateTo({}, false);
}

void ProjectionPane::keyPressEvent(QKeyEvent* event)
{
    const QPoint arrow = arrowDirection(*event);
    event->setAccepted(!arrow.isNull());
    constexpr double degreesPerPress = 10;
    if (event->isAccepted())
        turnBy(degreesPerPress * QPointF(arrow), false);
}

} // namespace ocellus
