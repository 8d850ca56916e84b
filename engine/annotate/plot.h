#pragma once

#include "engine/measure/statistics.h"

#include <QPolygonF>
#include <QString>

class QPainter;

namespace ocellus {

/// A range with round ticks.
struct PlotAxis {
    double min = 0, max = 1;
    double step = 1;

    /// With about four ticks, none closer than `minStep`.
    static PlotAxis spanning(double min, double max, double minStep = 0);

    /// The same, widened to whole steps.
    static PlotAxis round(double min, double max, double minStep = 0);

    std::vector<double> ticks() const;
    int decimals() const;
};

/// A chart in black on white, for print. Its sizes are in points.
class Plot {
public:
    /// Draws the axes. `box` has to hold their numbers and titles too.
    Plot(QPainter& painter, const QRectF& box, const PlotAxis& across, const QString& acrossTitle, const PlotAxis& up,
         const QString& upTitle);

    void paintBars(const Histogram& histogram);
    void paintLine(const QPolygonF& values);

private:
    QPointF placeOf(QPointF value) const;

    QPainter& painter_;
    QRectF area_;
    PlotAxis across_, up_;
};

} // namespace ocellus
