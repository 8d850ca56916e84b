#pragma once

#include "engine/annotate/plot.h"

#include <QChartView>

class QAreaSeries;
class QLineSeries;
class QValueAxis;

namespace ocellus {

/// A small chart in the theme's colours: bars or a line, and an upright mark. It says where it is pressed and dragged.
class Chart : public QChartView {
    Q_OBJECT

public:
    Chart(const QString& name, int height);

    /// The bins that `isLit` picks are in the accent colour, and the others grey.
    void showBars(const Histogram& histogram, const std::function<bool(int bin)>& isLit, const QString& title);
    void showLine(const QPolygonF& values, const PlotAxis& across, const PlotAxis& up, const QString& title);
    void showMarker(std::optional<double> value);

    /// Within this widget, halfway up.
    QPoint positionOf(double value) const;

Q_SIGNALS:
    void pressed(double value);
    void dragged(double value);
    void released();

    /// By the left or the right arrow key.
    void stepped(int way);

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void applyColours();
    void setAxes(const PlotAxis& across, const PlotAxis& up, const QString& title);
    double valueAt(QPointF place) const;

    QValueAxis *across_, *up_;
    QAreaSeries *lit_, *unlit_;
    QLineSeries *line_, *mark_;
};

} // namespace ocellus
