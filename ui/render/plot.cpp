#include "ui/render/plot.h"

#include "engine/data/units.h"
#include "ui/render/text_style.h"

#include <QPainter>

#include <cmath>
#include <set>

namespace ocellus::render {
namespace {

constexpr TextStyle numberStyle{7.5};
constexpr double textLine = 10;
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

PlotAxis PlotAxis::ofCategories(const QStringList& names)
{
    return {-0.5, static_cast<double>(std::max<qsizetype>(names.size(), 1)) - 0.5, 1, names};
}

QColor seriesColourOf(int index)
{
    constexpr std::array<QRgb, 6> palette{0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0x0072B2, 0xD55E00};
    return palette.at(index % palette.size());
}

QString axisTitleOf(const QString& quantity, const QString& unit)
{
    return unit.isEmpty() ? quantity : QString("%1 (%2)").arg(quantity, unit);
}

QPointF PlotFrame::toDevice(QPointF value) const
{
    return {std::lerp(area.left(), area.right(), (value.x() - x.min) / (x.max - x.min)),
            std::lerp(area.bottom(), area.top(), (value.y() - y.min) / (y.max - y.min))};
}

QPointF PlotFrame::toValue(QPointF onDevice) const
{
    return {std::lerp(x.min, x.max, (onDevice.x() - area.left()) / area.width()),
            std::lerp(y.min, y.max, (area.bottom() - onDevice.y()) / area.height())};
}

Plot::Plot(QPainter& painter, const QRectF& box, const PlotAxis& xAxis, const QString& xTitle, const PlotAxis& yAxis,
           const QString& yTitle, const PlotColours& colours)
    : painter_(painter), frame_{box.adjusted(40, 4, -8, -28), xAxis, yAxis}, colours_(colours)
{
    constexpr double tick = 3;
    constexpr TextStyle titles{8.5};
    const QRectF& area = frame_.area;
    painter.setPen(QPen(colours.ink, 0.6, Qt::SolidLine, Qt::SquareCap));
    painter.drawPolyline(QPolygonF({area.topLeft(), area.bottomLeft(), area.bottomRight()}));
    for (const double value : xAxis.ticks()) {
        const QPointF base = frame_.toDevice({value, yAxis.min});
        painter.drawLine(base, base + QPointF(0, tick));
        const QStringList label =
            xAxis.names.empty()
                ? QStringList{QString::number(value, 'f', xAxis.decimals())}
                : numberStyle
                      .wrap(xAxis.names.at(qRound(value)), area.width() / static_cast<double>(xAxis.names.size()) - 2)
                      .mid(0, 2);
        for (int line = 0; line < label.size(); ++line)
            numberStyle.paint(painter, {base + QPointF(0, tick + 1 + line * textLine), QSizeF(0, textLine)},
                              Qt::AlignCenter, label[line]);
    }
    for (const double value : yAxis.ticks()) {
        const QPointF base = frame_.toDevice({xAxis.min, value});
        painter.drawLine(base, base - QPointF(tick, 0));
        numberStyle.paint(painter, {base - QPointF(tick + 2 + textLine, textLine / 2), QSizeF(textLine, textLine)},
                          Qt::AlignRight | Qt::AlignVCenter, QString::number(value, 'f', yAxis.decimals()));
    }
    titles.paint(painter, {area.left(), box.bottom() - textLine - 2, area.width(), textLine}, Qt::AlignCenter, xTitle);
    painter.save();
    painter.translate(box.left(), area.bottom());
    painter.rotate(-90);
    titles.paint(painter, {0, 0, area.height(), textLine}, Qt::AlignCenter, yTitle);
    painter.restore();
}

void Plot::paintBars(const analysis::Histogram& histogram, double heightOfOne)
{
    constexpr double gap = 0.3;
    for (int bin = 0; bin < std::ssize(histogram.counts); ++bin) {
        const QRectF bar(frame_.toDevice({histogram.edge(bin), heightOfOne * histogram.counts[bin]}),
                         frame_.toDevice({histogram.edge(bin + 1), 0}));
        if (histogram.counts[bin] > 0)
            painter_.fillRect(bar.adjusted(gap, 0, -gap, -gap), colours_.data);
    }
}

void Plot::paintLine(const QPolygonF& values, std::optional<QColor> colour, const QString& label)
{
    constexpr std::size_t maxPoints = 4000;
    QPolygonF line;
    for (qsizetype i = 0; i < values.size(); i += ceilDiv<qsizetype>(values.size(), maxPoints))
        line << frame_.toDevice(values[i]);
    painter_.setPen(QPen(colour.value_or(colours_.data), 0.9, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter_.drawPolyline(line);
    if (!line.empty())
        numberStyle.paint(painter_, {line.back() + QPointF(2, -textLine / 2), QSizeF(textLine, textLine)},
                          Qt::AlignVCenter, label);
}

void Plot::paintDots(const QPolygonF& values, const QColor& colour, double size)
{
    // Of the dots that would hide each other, only the first is drawn.
    std::set<std::pair<int, int>> taken;
    QPolygonF dots;
    for (const QPointF value : values) {
        if (const QPointF dot = frame_.toDevice(value); taken.emplace(qRound(dot.x()), qRound(dot.y())).second)
            dots << dot;
    }
    painter_.setPen(QPen(colour, size, Qt::SolidLine, Qt::RoundCap));
    painter_.drawPoints(dots);
}

void Plot::paintBox(double x, const analysis::BoxPlot& box, QColor colour)
{
    const auto across = [&](double value, double half) {
        return QLineF(frame_.toDevice({x - half, value}), frame_.toDevice({x + half, value}));
    };
    constexpr double half = 0.28;
    colour.setAlphaF(0.7F);
    painter_.setPen(QPen(colours_.ink, 0.6));
    painter_.setBrush(colour);
    painter_.drawRect(QRectF(across(box.upperQuartile, half).p1(), across(box.lowerQuartile, half).p2()));
    for (const auto& [from, to] : {std::pair(box.lowerQuartile, box.low), std::pair(box.upperQuartile, box.high)})
        painter_.drawLines({QLineF(frame_.toDevice({x, from}), frame_.toDevice({x, to})), across(to, half / 2)});
    painter_.setPen(QPen(colours_.ink, 1.4, Qt::SolidLine, Qt::FlatCap));
    painter_.drawLine(across(box.median, half));
}

void Plot::paintMarker(double x)
{
    painter_.setPen(QPen(colours_.ink, 1));
    if (x >= frame_.x.min && x <= frame_.x.max)
        painter_.drawLine(frame_.toDevice({x, frame_.y.min}), frame_.toDevice({x, frame_.y.max}));
}

void Plot::paintLegend(const QStringList& lines)
{
    painter_.setPen(colours_.ink);
    for (QRectF box(frame_.area.topLeft() - QPointF(0, 4), QSizeF(frame_.area.width(), textLine));
         const QString& line : lines) {
        numberStyle.paint(painter_, box, Qt::AlignRight | Qt::AlignVCenter,
                          numberStyle.wrap(line, box.width()).value(0));
        box.translate(0, textLine);
    }
}

} // namespace ocellus::render
