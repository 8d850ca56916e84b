#include "engine/annotate/plot.h"

#include "engine/annotate/lettering.h"
#include "engine/measure/units.h"

#include <QPainter>

#include <cmath>

namespace ocellus {
namespace {

constexpr QColor ink(0x00, 0x72, 0xB2);
constexpr double rounding = 1e-9;

} // namespace

Axis Axis::over(double least, double most, double leastStep)
{
    if (const double margin = most == 0 ? 1 : 0.01 * std::abs(most); most - least < rounding * margin)
        return over(least - margin, most + margin, leastStep);
    return {least, most, std::max(roundStepWithin((most - least) / 2.5), leastStep)};
}

Axis Axis::round(double least, double most, double leastStep)
{
    const Axis tight = over(least, most, leastStep);
    return {std::floor(tight.least / tight.step) * tight.step, std::ceil(tight.most / tight.step) * tight.step,
            tight.step};
}

std::vector<double> Axis::ticks() const
{
    std::vector<double> values;
    for (auto count = std::llround(std::ceil(least / step - rounding));
         static_cast<double>(count) <= most / step + rounding; ++count)
        values.push_back(static_cast<double>(count) * step);
    return values;
}

int Axis::decimals() const
{
    return std::max(static_cast<int>(-std::floor(std::log10(step) + rounding)), 0);
}

Plot::Plot(QPainter& painter, const QRectF& box, const Axis& across, const QString& acrossTitle, const Axis& up,
           const QString& upTitle)
    : painter_(painter), area_(box.adjusted(40, 4, -8, -28)), across_(across), up_(up)
{
    constexpr double tick = 3;
    constexpr double line = 10;
    constexpr Lettering numbers{7.5};
    constexpr Lettering titles{8.5};
    painter.setPen(QPen(Qt::black, 0.6, Qt::SolidLine, Qt::SquareCap));
    painter.drawPolyline(QPolygonF({area_.topLeft(), area_.bottomLeft(), area_.bottomRight()}));
    for (const double value : across.ticks()) {
        const QPointF foot = placeOf({value, up.least});
        painter.drawLine(foot, foot + QPointF(0, tick));
        numbers.paint(painter, {foot + QPointF(0, tick + 1), QSizeF(0, line)}, Qt::AlignCenter,
                      QString::number(value, 'f', across.decimals()));
    }
    for (const double value : up.ticks()) {
        const QPointF foot = placeOf({across.least, value});
        painter.drawLine(foot, foot - QPointF(tick, 0));
        numbers.paint(painter, {foot - QPointF(tick + 2 + line, line / 2), QSizeF(line, line)},
                      Qt::AlignRight | Qt::AlignVCenter, QString::number(value, 'f', up.decimals()));
    }
    titles.paint(painter, {area_.left(), box.bottom() - line, area_.width(), line}, Qt::AlignCenter, acrossTitle);
    painter.save();
    painter.translate(box.left(), area_.bottom());
    painter.rotate(-90);
    titles.paint(painter, {0, 0, area_.height(), line}, Qt::AlignCenter, upTitle);
    painter.restore();
}

QPointF Plot::placeOf(QPointF value) const
{
    return {std::lerp(area_.left(), area_.right(), (value.x() - across_.least) / (across_.most - across_.least)),
            std::lerp(area_.bottom(), area_.top(), (value.y() - up_.least) / (up_.most - up_.least))};
}

void Plot::paintBars(const Histogram& histogram)
{
    constexpr double gap = 0.3;
    for (int bin = 0; bin < std::ssize(histogram.counts); ++bin) {
        const QRectF bar(placeOf({histogram.edge(bin), 1.0 * histogram.counts[bin]}),
                         placeOf({histogram.edge(bin + 1), 0}));
        if (histogram.counts[bin] > 0)
            painter_.fillRect(bar.adjusted(gap, 0, -gap, -gap), ink);
    }
}

void Plot::paintLine(const QPolygonF& values)
{
    QPolygonF line;
    for (const QPointF value : values)
        line << placeOf(value);
    painter_.setPen(QPen(ink, 0.9, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter_.drawPolyline(line);
}

} // namespace ocellus
