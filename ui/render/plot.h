#pragma once

#include "engine/analysis/group_comparison.h"

#include <QColor>
#include <QPolygonF>
#include <QStringList>

class QPainter;

namespace ocellus::render {

/// An axis range with ticks at round numbers.
struct PlotAxis {
    double min = 0, max = 1;
    double step = 1;
    QStringList names; ///< If not empty, they replace the numbers from 0

    static PlotAxis ofCategories(const QStringList& names);

    /// An axis with about four ticks, at least `minStep` apart.
    static PlotAxis spanning(double min, double max, double minStep = 0);

    /// Like spanning(), but widened to multiples of the step.
    static PlotAxis round(double min, double max, double minStep = 0);

    std::vector<double> ticks() const;
    int decimals() const;
};

/// Those of print, by default.
struct PlotColours {
    QColor ink = Qt::black;
    QColor data{0x00, 0x72, 0xB2};
};

/// From the colour-blind safe palette of Okabe and Ito.
QColor seriesColourOf(int index);

/// As in "Area (µm²)".
QString axisTitleOf(const QString& quantity, const QString& unit);

/// Maps a plot's values to its area on the device.
struct PlotFrame {
    QRectF area;
    PlotAxis x, y;

    QPointF toDevice(QPointF value) const;
    QPointF toValue(QPointF onDevice) const;
};

/// Draws a chart. Sizes are in points.
class Plot {
public:
    /// Draws the axes. `box` must also have room for their tick labels and titles.
    Plot(QPainter& painter, const QRectF& box, const PlotAxis& xAxis, const QString& xTitle, const PlotAxis& yAxis,
         const QString& yTitle, const PlotColours& colours = {});

    const PlotFrame& frame() const { return frame_; }

    void paintBars(const analysis::Histogram& histogram, double heightOfOne = 1);

    /// `label` is written at its end.
    void paintLine(const QPolygonF& values, std::optional<QColor> colour = {}, const QString& label = {});
    void paintDots(const QPolygonF& values, const QColor& colour, double size = 2.5);
    void paintBox(double x, const analysis::BoxPlot& box, QColor colour);

    /// A vertical line.
    void paintMarker(double x);

    /// In the top right corner.
    void paintLegend(const QStringList& lines);

private:
    QPainter& painter_;
    PlotFrame frame_;
    PlotColours colours_;
};

} // namespace ocellus::render
