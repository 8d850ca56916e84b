#pragma once

#include "ui/render/plot.h"

#include <QChartView>

class QAreaSeries;
class QLineSeries;
class QValueAxis;

namespace ocellus::panels {

/// Small histogram or line chart in the theme's colours, with a vertical marker. Its signals report mouse presses and
/// drags as x-axis values.
class Chart : public QChartView {
    Q_OBJECT

public:
    Chart(const QString& name, int height);

    /// Draws the bins for which `isHighlighted` is true in the accent colour, and the others in grey.
    void showBars(const analysis::Histogram& histogram, const std::function<bool(int bin)>& isHighlighted,
                  const QString& title);
    void showLine(const QPolygonF& values, const render::PlotAxis& xAxis, const render::PlotAxis& yAxis,
                  const QString& title);
    void showMarker(std::optional<double> value);

    /// Widget coordinates of an x-axis value, at half the plot's height.
    QPoint positionOf(double value) const;

Q_SIGNALS:
    void pressed(double value);
    void dragged(double value);
    void released();

    /// An arrow key was pressed: -1 for left, +1 for right.
    void stepped(int direction);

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
    void setAxes(const render::PlotAxis& xAxis, const render::PlotAxis& yAxis, const QString& title);
    double valueAt(QPointF position) const;

    QValueAxis *xAxis_, *yAxis_;
    QAreaSeries *highlightedBars_, *dimmedBars_;
    QLineSeries *line_, *marker_;
};

} // namespace ocellus::panels
