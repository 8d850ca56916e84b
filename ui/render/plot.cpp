#include "ui/render/plot.h"

#include "engine/data/units.h"
#include "ui/render/text_style.h"

#include <QPainter>

#include <cmath>

namespace ocellus::render {
namespace {

constexpr QColor dataColour(0x00, 0x72, 0xB2);
constexpr double rounding = 1e-9;

} // namespace

PlotAxis PlotAxis::spanning(double min, double max, double minStep)
{
    if (const double margin = max == 0 ? 1 : 0.01 * std::abs(max); max - min < rounding * margin)
        return spanning(min - margin, max + margin, minStep);
    return {min, max, std::max(niceStep((max - min) / 2.5), minStep)};
}

PlotAxis PlotAxis::round(double min, double max, double minStep)
{
    const PlotAxis tight = spanning(min, max, minStep);
    return {std::floor(tight.min / tight.step) * tight.step, std::ceil(tight.max / tight.step) * tight.step,
            tight.step};
}

std::vector<double> PlotAxis::ticks() const
{
    std::vector<double> values;
    for (auto count = std::llround(std::ceil(min / step - rounding));
         static_cast<double>(count) <= max / step + rounding; ++count)
        values.push_back(static_cast<double>(count) * step);
    return values;
}

int PlotAxis::decimals() const
{
    return std::max(static_cast<int>(-std::floor(std::log10(step) + rounding)), 0);
}

Plot::Plot(QPainter& painter, const QRectF& box, const PlotAxis& xAxis, const QString& xTitle, const PlotAxis& yAxis,
           const QString& yTitle)
    : painter_(painter), area_(box.adjusted(40, 4, -8, -28)), xAxis_(xAxis), yAxis_(yAxis)
{
    constexpr double tick = 3;
    constexpr double line = 10;
    constexpr TextStyle numbers{7.5};
    constexpr TextStyle titles{8.5};
    painter.setPen(QPen(Qt::black, 0.6, Qt::SolidLine, Qt::SquareCap));
    painter.drawPolyline(QPolygonF({area_.topLeft(), area_.bottomLeft(), area_.bottomRight()}));
    for (const double value : xAxis.ticks()) {
        const QPointF base = toDevice({value, yAxis.min});
        painter.drawLine(base, base + QPointF(0, tick));
        numbers.paint(painter, {base + QPointF(0, tick + 1), QSizeF(0, line)}, Qt::AlignCenter,
                      QString::number(value, 'f', xAxis.decimals()));
    }
    for (const double value : yAxis.ticks()) {
        const QPointF base = toDevice({xAxis.min, value});
        painter.drawLine(base, base - QPointF(tick, 0));
        numbers.paint(painter, {base - QPointF(tick + 2 + line, line / 2), QSizeF(line, line)},
                      Qt::AlignRight | Qt::AlignVCenter, QString::number(value, 'f', yAxis.decimals()));
    }
    titles.paint(painter, {area_.left(), box.bottom() - line, area_.width(), line}, Qt::AlignCenter, xTitle);
    painter.save();
    painter.translate(box.left(), area_.bottom());
    painter.rotate(-90);
    titles.paint(painter, {0, 0, area_.height(), line}, Qt::AlignCenter, yTitle);
    painter.restore();
}

QPointF Plot::toDevice(QPointF value) const
{
    return {std::lerp(area_.left(), area_.right(), (value.x() - xAxis_.min) / (xAxis_.max - xAxis_.min)),
            std::lerp(area_.bottom(), area_.top(), (value.y() - yAxis_.min) / (yAxis_.max - yAxis_.min))};
}

void Plot::paintBars(const analysis::Histogram& histogram)
{
    constexpr double gap = 0.3;
    for (int bin = 0; bin < std::ssize(histogram.counts); ++bin) {
        const QRectF bar(toDevice({histogram.edge(bin), 1.0 * histogram.counts[bin]}),
                         toDevice({histogram.edge(bin + 1), 0}));
        if (histogram.counts[bin] > 0)
            painter_.fillRect(bar.adjusted(gap, 0, -gap, -gap), dataColour);
    }
}

void Plot::paintLine(const QPolygonF& values)
{
    QPolygonF line;
    for (const QPointF value : values)
        line << toDevice(value);
    painter_.setPen(QPen(dataColour, 0.9, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter_.drawPolyline(line);
}

} // namespace ocellus::render
