#include "ui/panels/measure/chart.h"

#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

namespace ocellus::panels {

Chart::Chart(const QString& name, int height)
    : xAxis_(new QValueAxis), yAxis_(new QValueAxis), highlightedBars_(new QAreaSeries(new QLineSeries(this))),
      dimmedBars_(new QAreaSeries(new QLineSeries(this))), line_(new QLineSeries), marker_(new QLineSeries)
{
    setAccessibleName(name);
    setFixedHeight(height);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setRenderHint(QPainter::Antialiasing);
    setAcceptDrops(false);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(xAxis_, Qt::AlignBottom);
    chart()->addAxis(yAxis_, Qt::AlignLeft);
    for (QAbstractSeries* series :
         std::initializer_list<QAbstractSeries*>{dimmedBars_, highlightedBars_, line_, marker_}) {
        chart()->addSeries(series);
        series->attachAxis(xAxis_);
        series->attachAxis(yAxis_);
    }
    xAxis_->setGridLineVisible(false);
    yAxis_->setLineVisible(false);
    applyColours();
}

void Chart::applyColours()
{
    QFont small = font();
    small.setPixelSize(11);
    setBackgroundBrush(widgets::colours().raised);
    for (QValueAxis* axis : {xAxis_, yAxis_}) {
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTruncateLabels(false);
        axis->setLabelsFont(small);
        axis->setTitleFont(small);
        axis->setLabelsColor(widgets::colours().dim);
        axis->setTitleBrush(widgets::colours().dim);
        axis->setLinePenColor(widgets::colours().dim);
        axis->setGridLineColor(widgets::colours().line);
    }
    for (const auto& [bars, colour] :
         {std::pair(highlightedBars_, widgets::colours().accent), std::pair(dimmedBars_, widgets::colours().dim)}) {
        bars->setPen(Qt::NoPen);
        bars->setBrush(colour);
    }
    dimmedBars_->setOpacity(0.45);
    line_->setPen(QPen(widgets::colours().accent, 1.5));
    marker_->setPen(QPen(widgets::colours().text, 1.5));
}

void Chart::setAxes(const render::PlotAxis& xAxis, const render::PlotAxis& yAxis, const QString& title)
{
    for (const auto& [shown, axis] : {std::pair(xAxis_, xAxis), std::pair(yAxis_, yAxis)}) {
        // Qt lays out the ticks after each of these calls, so never combine a small interval with a wide range.
        shown->setTickInterval(std::max(shown->tickInterval(), axis.step));
        shown->setRange(axis.min, axis.max);
        shown->setTickInterval(axis.step);
        shown->setLabelFormat(QString("%.") + QString::number(axis.decimals()) + 'f');
    }
    xAxis_->setTitleText(title.toHtmlEscaped());
}

void Chart::showBars(const analysis::Histogram& histogram, const std::function<bool(int)>& isHighlighted,
                     const QString& title)
{
    const double gap = 0.06 * histogram.width;
    QList<QPointF> highlighted;
    QList<QPointF> dimmed;
    int tallest = 1;
    for (int bin = 0; bin < std::ssize(histogram.counts); ++bin) {
        const double left = histogram.edge(bin) + gap;
        const double right = histogram.edge(bin + 1) - gap;
        const double top = histogram.counts[bin];
        (isHighlighted(bin) ? highlighted : dimmed) += {{left, 0}, {left, top}, {right, top}, {right, 0}};
        tallest = std::max(tallest, histogram.counts[bin]);
    }
    setAxes(render::PlotAxis::spanning(histogram.start, std::max(histogram.end(), histogram.edge(1))),
            render::PlotAxis::spanning(0, 1.05 * tallest, 1), title);
    highlightedBars_->upperSeries()->replace(highlighted);
    dimmedBars_->upperSeries()->replace(dimmed);
}

void Chart::showLine(const QPolygonF& values, const render::PlotAxis& xAxis, const render::PlotAxis& yAxis,
                     const QString& title)
{
    setAxes(xAxis, yAxis, title);
    line_->replace(values);
}

void Chart::showMarker(std::optional<double> value)
{
    marker_->replace(value ? QList<QPointF>{{*value, yAxis_->min()}, {*value, yAxis_->max()}} : QList<QPointF>());
}

QPoint Chart::positionOf(double value) const
{
    const QRectF area = chart()->plotArea();
    return mapFromScene(std::lerp(area.left(), area.right(), (value - xAxis_->min()) / (xAxis_->max() - xAxis_->min())),
                        area.center().y());
}

double Chart::valueAt(QPointF position) const
{
    const QRectF area = chart()->plotArea();
    return std::lerp(xAxis_->min(), xAxis_->max(),
                     std::clamp((mapToScene(position.toPoint()).x() - area.left()) / area.width(), 0.0, 1.0));
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange)
        applyColours();
    QChartView::changeEvent(event);
}

void Chart::keyPressEvent(QKeyEvent* event)
{
    if (const int direction = widgets::arrowDirection(*event).x(); direction != 0)
        Q_EMIT stepped(direction);
    else
        event->ignore();
}

void Chart::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        Q_EMIT pressed(valueAt(event->position()));
}

void Chart::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() & Qt::LeftButton)
        Q_EMIT dragged(valueAt(event->position()));
}

void Chart::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        Q_EMIT released();
}

void Chart::wheelEvent(QWheelEvent* event)
{
    event->ignore(); // Let the wheel scroll the panel.
}

} // namespace ocellus::panels
