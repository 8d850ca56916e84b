#include "ui/measure/chart.h"

#include "ui/style/keys.h"
#include "ui/style/theme.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

namespace ocellus {

Chart::Chart(const QString& name, int height)
    : across_(new QValueAxis), up_(new QValueAxis), lit_(new QAreaSeries(new QLineSeries(this))),
      unlit_(new QAreaSeries(new QLineSeries(this))), line_(new QLineSeries), mark_(new QLineSeries)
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
    chart()->addAxis(across_, Qt::AlignBottom);
    chart()->addAxis(up_, Qt::AlignLeft);
    for (QAbstractSeries* series : std::initializer_list<QAbstractSeries*>{unlit_, lit_, line_, mark_}) {
        chart()->addSeries(series);
        series->attachAxis(across_);
        series->attachAxis(up_);
    }
    across_->setGridLineVisible(false);
    up_->setLineVisible(false);
    applyColours();
}

void Chart::applyColours()
{
    QFont small = font();
    small.setPixelSize(11);
    setBackgroundBrush(colours().raised);
    for (QValueAxis* axis : {across_, up_}) {
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTruncateLabels(false);
        axis->setLabelsFont(small);
        axis->setTitleFont(small);
        axis->setLabelsColor(colours().dim);
        axis->setTitleBrush(colours().dim);
        axis->setLinePenColor(colours().dim);
        axis->setGridLineColor(colours().line);
    }
    for (const auto& [bars, colour] : {std::pair(lit_, colours().accent), std::pair(unlit_, colours().dim)}) {
        bars->setPen(Qt::NoPen);
        bars->setBrush(colour);
    }
    unlit_->setOpacity(0.45);
    line_->setPen(QPen(colours().accent, 1.5));
    mark_->setPen(QPen(colours().text, 1.5));
}

void Chart::setAxes(const PlotAxis& across, const PlotAxis& up, const QString& title)
{
    for (const auto& [shown, axis] : {std::pair(across_, across), std::pair(up_, up)}) {
        // Ticks are laid out at each of these calls, so a fine step must never meet a wide range.
        shown->setTickInterval(std::max(shown->tickInterval(), axis.step));
        shown->setRange(axis.min, axis.max);
        shown->setTickInterval(axis.step);
        shown->setLabelFormat(QString("%.") + QString::number(axis.decimals()) + 'f');
    }
    across_->setTitleText(title.toHtmlEscaped());
}

void Chart::showBars(const Histogram& histogram, const std::function<bool(int)>& isLit, const QString& title)
{
    const double gap = 0.06 * histogram.width;
    QList<QPointF> lit;
    QList<QPointF> unlit;
    int tallest = 1;
    for (int bin = 0; bin < std::ssize(histogram.counts); ++bin) {
        const double left = histogram.edge(bin) + gap;
        const double right = histogram.edge(bin + 1) - gap;
        const double top = histogram.counts[bin];
        (isLit(bin) ? lit : unlit) += {{left, 0}, {left, top}, {right, top}, {right, 0}};
        tallest = std::max(tallest, histogram.counts[bin]);
    }
    setAxes(PlotAxis::spanning(histogram.start, std::max(histogram.end(), histogram.edge(1))),
            PlotAxis::spanning(0, 1.05 * tallest, 1), title);
    lit_->upperSeries()->replace(lit);
    unlit_->upperSeries()->replace(unlit);
}

void Chart::showLine(const QPolygonF& values, const PlotAxis& across, const PlotAxis& up, const QString& title)
{
    setAxes(across, up, title);
    line_->replace(values);
}

void Chart::showMarker(std::optional<double> value)
{
    mark_->replace(value ? QList<QPointF>{{*value, up_->min()}, {*value, up_->max()}} : QList<QPointF>());
}

QPoint Chart::positionOf(double value) const
{
    const QRectF area = chart()->plotArea();
    return mapFromScene(
        std::lerp(area.left(), area.right(), (value - across_->min()) / (across_->max() - across_->min())),
        area.center().y());
}

double Chart::valueAt(QPointF place) const
{
    const QRectF area = chart()->plotArea();
    return std::lerp(across_->min(), across_->max(),
                     std::clamp((mapToScene(place.toPoint()).x() - area.left()) / area.width(), 0.0, 1.0));
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange)
        applyColours();
    QChartView::changeEvent(event);
}

void Chart::keyPressEvent(QKeyEvent* event)
{
    if (const int way = arrowDirection(*event).x(); way != 0)
        Q_EMIT stepped(way);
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
    event->ignore(); // It scrolls the panel.
}

} // namespace ocellus
