#pragma once

#include "ui/render/plot.h"

#include <QWidget>

namespace ocellus::panels {

/// Shows a render::Plot in the theme's colours, so that the window and the report draw the same chart.
class PlotView : public QWidget {
    Q_OBJECT

public:
    /// Draws into the box, and returns the axes, if a drag is to be reported in their values.
    using Paint =
        std::function<std::optional<render::PlotFrame>(QPainter&, const QRectF& box, const render::PlotColours&)>;

    PlotView(const QString& name, int height, Paint paint);

    /// Widget coordinates of a point of the plot. It must have been drawn.
    QPoint positionOf(QPointF value) const;

Q_SIGNALS:
    /// The values within a dragged box, or close around a click.
    void picked(const QRectF& values);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    Paint paint_;
    std::optional<render::PlotFrame> frame_;
    std::optional<QRectF> dragged_;
};

} // namespace ocellus::panels
