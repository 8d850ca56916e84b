#pragma once

#include "engine/analysis/statistics.h"

#include <QPolygonF>
#include <QString>

class QPainter;

namespace ocellus::render {

/// An axis range with ticks at round numbers.
struct PlotAxis {
    double min = 0, max = 1;
    double step = 1;

    /// An axis with about four ticks, at least `minStep` apart.
    static PlotAxis spanning(double min, double max, double minStep = 0);

    /// Like spanning(), but widened to multiples of the step.
    static PlotAxis round(double min, double max, double minStep = 0);

    std::vector<double> ticks() const;
    int decimals() const;
};

/// Draws a black-on-white chart for print. Sizes are in points.
class Plot {
public:
    /// Draws the axes. `box` must also have room for their tick labels and titles.
    Plot(QPainter& painter, const QRectF& box, const PlotAxis& xAxis, const QString& xTitle, const PlotAxis& yAxis,
         const QString& yTitle);

    void paintBars(const analysis::Histogram& histogram);
    void paintLine(const QPolygonF& values);

private:
    QPointF toDevice(QPointF value) const;

    QPainter& painter_;
    QRectF area_;
    PlotAxis xAxis_, yAxis_;
};

} // namespace ocellus::render
