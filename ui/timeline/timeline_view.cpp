#include "ui/timeline/timeline_view.h"

#include "engine/core/text.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace ocellus {
namespace {

constexpr std::array lanes{Lane::Decode, Lane::Upload, Lane::Compute, Lane::Download, Lane::Encode};
constexpr double labelWidth = 92;
constexpr double shareWidth = 52;
constexpr double axisHeight = 20;

/// Okabe and Ito's colours, which colour-blind people can tell apart.
QColor colourOf(Lane lane)
{
    constexpr std::array<QRgb, lanes.size()> hues{0xCC79A7, 0x56B4E9, 0xE69F00, 0x2BB893, 0xA3AAB8};
    return hues.at(static_cast<std::size_t>(lane));
}

QString labelOf(Lane lane)
{
    const std::array labels{TimelineView::tr("Decode"), TimelineView::tr("Upload"), TimelineView::tr("Compute"),
                            TimelineView::tr("Download"), TimelineView::tr("Encode")};
    return labels.at(static_cast<std::size_t>(lane));
}

Clock::duration scaled(Clock::duration duration, double factor)
{
    return std::chrono::duration_cast<Clock::duration>(duration * factor);
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double step : {power, 2 * power, 5 * power}) {
        if (step >= least)
            return step;
    }
    return 10 * power;
}

} // namespace

TimelineView::TimelineView()
{
    setAccessibleName(tr("Timeline"));
    setMinimumHeight(sizeHint().height() - 10);
}

QSize TimelineView::sizeHint() const
{
    return {600, static_cast<int>(axisHeight) + static_cast<int>(lanes.size()) * (fontMetrics().height() + 4)};
}

void TimelineView::add(std::span<const Span> batch)
{
    store_.add(batch);
    setLive(live_);
}

void TimelineView::setLive(bool live)
{
    if (const std::optional<TimeRange> recent = store_.recentActivity(); recent && live)
        range_ = {recent->start, std::max(recent->end, recent->start + std::chrono::microseconds(10))};
    if (std::exchange(live_, live) != live)
        Q_EMIT liveChanged(live);
    update();
}

QRectF TimelineView::plot() const
{
    return QRectF(rect()).adjusted(labelWidth, 0, -shareWidth, -axisHeight);
}

QRectF TimelineView::rowOf(Lane lane) const
{
    const double height = std::floor(plot().height() / lanes.size());
    return {plot().left(), height * static_cast<int>(lane), plot().width(), height - 2};
}

double TimelineView::xOf(Clock::time_point time) const
{
    return plot().left() + plot().width() * inMilliseconds(time - range_.start) / inMilliseconds(range_.length());
}

Clock::time_point TimelineView::timeAt(double x) const
{
    return range_.start + scaled(range_.length(), (x - plot().left()) / plot().width());
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    for (const Lane lane : lanes) {
        const QRectF row = rowOf(lane);
        painter.fillRect(row, colours().field);
        painter.setPen(colours().dim);
        painter.drawText(QRectF(12, row.top(), labelWidth, row.height()), Qt::AlignVCenter, labelOf(lane));
    }
    if (!store_.recentActivity())
        return;
    QFont small = font();
    small.setPointSizeF(0.88 * small.pointSizeF());
    painter.setFont(small);
    paintAxis(painter);
    for (const Lane lane : lanes)
        paintLane(painter, lane);
}

void TimelineView::paintAxis(QPainter& painter) const
{
    constexpr double leastSpacing = 110;
    const double length = inMilliseconds(range_.length());
    const double step = roundStep(length * leastSpacing / plot().width());
    for (int tick = 0; tick * step <= length; ++tick) {
        const double x = std::round(plot().left() + plot().width() * tick * step / length);
        painter.fillRect(QRectF(x, 0, 1, plot().bottom()), colours().line);
        painter.setPen(colours().dim);
        painter.drawText(QRectF(x - leastSpacing / 2, plot().bottom() - 2, leastSpacing, axisHeight), Qt::AlignCenter,
                         tick == 0 ? "0" : describeDuration(tick * step));
    }
}

void TimelineView::paintLane(QPainter& painter, Lane lane) const
{
    const QRectF row = rowOf(lane);
    painter.setPen(colours().dim);
    painter.drawText(QRectF(row.right(), row.top(), shareWidth - 12, row.height()), Qt::AlignRight | Qt::AlignVCenter,
                     tr("%1%").arg(qRound(100 * store_.busyShare(lane, range_))));

    // Spans too narrow to tell apart are drawn once, however many there are.
    constexpr double narrowest = 1.5;
    constexpr double leastForName = 34;
    double paintedUpTo = row.left() - 1;
    painter.setPen(Qt::black);
    store_.forEachIn(lane, range_, [&](const Span& span) {
        const double left = std::max(xOf(span.start), row.left());
        const double right = std::min(xOf(span.end), row.right());
        if (right <= paintedUpTo && right - left < narrowest)
            return;
        const QRectF bar(left, row.top(), std::max(right - left - 1, narrowest), row.height());
        paintedUpTo = bar.right();
        painter.fillRect(bar, QBrush(colourOf(lane), span.estimated ? Qt::Dense4Pattern : Qt::SolidPattern));
        if (bar.width() >= leastForName) {
            const QString name = lane == Lane::Compute ? toQt(span.name) : tr("frame %1").arg(span.frame);
            painter.drawText(bar.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(name, Qt::ElideRight, static_cast<int>(bar.width()) - 6));
        }
    });
}

QString TimelineView::describeSpanAt(QPointF place) const
{
    QString text;
    for (const Lane lane : lanes) {
        const QRectF row = rowOf(lane);
        if (place.y() < row.top() || place.y() > row.bottom())
            continue;
        if (!row.contains(place))
            return tr("%1: the percentage is how much of the time in view it was busy").arg(labelOf(lane));
        store_.forEachIn(lane, {timeAt(place.x() - 2), timeAt(place.x() + 2)}, [&](const Span& span) {
            const double milliseconds = inMilliseconds(span.duration());
            text = tr("%1, frame %2\n%3").arg(toQt(span.name)).arg(span.frame).arg(describeDuration(milliseconds));
            if (span.bytes > 0 && milliseconds > 0) {
                const double gigabytesPerSecond = static_cast<double>(span.bytes) / milliseconds / 1e6;
                text += tr(" for %1, %2 GB/s").arg(toQt(describeBytes(span.bytes))).arg(gigabytesPerSecond, 0, 'g', 3);
            }
            if (span.estimated)
                text += tr("\nAs the host saw it: this driver gives no usable times");
        });
    }
    return text;
}

bool TimelineView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), describeSpanAt(help->pos()), this);
    return true;
}

void TimelineView::wheelEvent(QWheelEvent* event)
{
    using namespace std::chrono_literals;
    if (!store_.recentActivity())
        return;
    const double factor = std::exp2(-0.5 * event->angleDelta().y() / int{QWheelEvent::DefaultDeltasPerStep});
    const Clock::duration length = std::clamp<Clock::duration>(scaled(range_.length(), factor), 10us, 10min);
    const double x = event->position().x();
    range_.start = timeAt(x) - scaled(length, (x - plot().left()) / plot().width());
    range_.end = range_.start + length;
    setLive(false);
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    gripX_ = event->position().x();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    if (!store_.recentActivity())
        return;
    const Clock::duration shift = timeAt(gripX_) - timeAt(event->position().x());
    range_ = {range_.start + shift, range_.end + shift};
    gripX_ = event->position().x();
    setLive(false);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    setLive(true);
}

} // namespace ocellus
