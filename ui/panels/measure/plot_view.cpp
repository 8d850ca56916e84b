#include "ui/panels/measure/plot_view.h"

#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace ocellus::panels {
namespace {

/// A plot's sizes are in points, which are too small to read on a screen.
constexpr double pixelsPerPoint = 1.35;

} // namespace

PlotView::PlotView(const QString& name, int height, Paint paint) : paint_(std::move(paint))
{
    setAccessibleName(name);
    setFixedHeight(height);
}

QPoint PlotView::positionOf(QPointF value) const
{
    return (pixelsPerPoint * frame_.value().toDevice(value)).toPoint();
}

void PlotView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(pixelsPerPoint, pixelsPerPoint);
    frame_ = paint_(painter, {QPointF(), QSizeF(size()) / pixelsPerPoint},
                    {widgets::colours().text, widgets::colours().accent});
    if (dragged_) {
        painter.setPen(QPen(widgets::colours().text, 0, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(*dragged_);
    }
}

void PlotView::mousePressEvent(QMouseEvent* event)
{
    if (frame_ && event->button() == Qt::LeftButton)
        dragged_ = QRectF(event->position() / pixelsPerPoint, QSizeF(0, 0));
}

void PlotView::mouseMoveEvent(QMouseEvent* event)
{
    if (dragged_)
        dragged_->setBottomRight(event->position() / pixelsPerPoint);
    update();
}

void PlotView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    constexpr double tolerance = 2.5;
    if (const std::optional<QRectF> dragged = std::exchange(dragged_, std::nullopt); dragged && frame_) {
        const QRectF box = dragged->normalized().adjusted(-tolerance, -tolerance, tolerance, tolerance);
        Q_EMIT picked({frame_->toValue(box.bottomLeft()), frame_->toValue(box.topRight())});
    }
    update();
}

} // namespace ocellus::panels
