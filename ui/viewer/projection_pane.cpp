#include "ui/viewer/projection_pane.h"

#include "ui/style/keys.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus {

ProjectionPane::ProjectionPane(const SectionLook& look, VolumeWatch& watch) : look_(look), watch_(watch)
{
    setAccessibleName(tr("Projection"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
}

QRectF ProjectionPane::area() const
{
    // The view has room for the diagonal, which it seldom needs, so it may reach under the caption.
    constexpr double lowered = 8;
    const double side = std::min<double>(width(), height());
    return {(width() - side) / 2, (height() - side) / 2 + lowered, side, side};
}

void ProjectionPane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours().canvas);
    if (!look_.preview)
        return;
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(area(), look_.panes.back());
    paintOutline(painter, *look_.preview->volume);
    paintCaption(painter, accessibleName(), tr("drag to turn"), colours().dim);
}

void ProjectionPane::paintOutline(QPainter& painter, const Sight& sight) const
{
    const VolumeCamera camera(sight.format, sight.view.attitude);
    const auto placeOf = [&, shown = area()](const Vector3& place) {
        const Vector3 inView = camera.toView(place);
        return shown.topLeft() + shown.width() * QPointF(inView[0], inView[1]);
    };
    const std::array lengths{sight.format.slice.shape.width, sight.format.slice.shape.height, sight.format.depth};
    const auto cornerAt = [&](unsigned corner) {
        const auto along = [&](unsigned axis) { return (corner >> axis & 1U) * lengths.at(axis) - 0.5; };
        return placeOf({along(0), along(1), along(2)});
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
    const auto [x, y, z] = sight.view.crossing;
    painter.setPen(QPen(colours().accent, 1.5));
    painter.drawEllipse(placeOf({1.0 * x, 1.0 * y, 1.0 * z}), 4, 4);
}

void ProjectionPane::resizeEvent(QResizeEvent* /*event*/)
{
    // In steps, so that resizing the window does not ask for a projection at every pixel.
    constexpr int step = 64;
    watch_.setProjectionSide(std::clamp(partsOf(qRound(area().width() * devicePixelRatioF()), step), 2, 16) * step);
}

void ProjectionPane::turnBy(QPointF degrees, bool isMoving)
{
    const Attitude now = watch_.attitude();
    watch_.turnTo({std::remainder(now.yaw + degrees.x(), 360), std::clamp(now.pitch + degrees.y(), -90.0, 90.0)},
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
    watch_.turnTo({}, false);
}

void ProjectionPane::keyPressEvent(QKeyEvent* event)
{
    const QPoint arrow = arrowOf(*event);
    event->setAccepted(!arrow.isNull());
    constexpr double degreesPerPress = 10;
    if (event->isAccepted())
        turnBy(degreesPerPress * QPointF(arrow), false);
}

} // namespace ocellus
