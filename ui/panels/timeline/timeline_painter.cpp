#include "ui/panels/timeline/timeline_painter.h"

#include "engine/base/geometry.h"
#include "engine/base/text.h"
#include "engine/io/trace/profile.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QPainter>

#include <cmath>

namespace ocellus::panels {
namespace {

using TrackGroup = TimelineLayout::TrackGroup;

/// Spans narrower than this cannot be told apart, so they are merged into columns of this width.
constexpr double minSpanWidth = 3;

/// Uses the Okabe-Ito palette, which is colour-blind safe.
QColor colourOf(Lane lane)
{
    constexpr std::array<QRgb, laneNames.size()> hues{0xCC79A7, 0x56B4E9, 0xE69F00, 0x2BB893, 0xA3AAB8, 0xD9CD4A};
    return hues.at(static_cast<std::size_t>(lane));
}

/// Rounds `min` up to 1, 2 or 5 times a power of ten.
double roundStep(double min)
{
    const double power = std::pow(10, std::floor(std::log10(min)));
    for (const double step : {power, 2 * power, 5 * power}) {
        if (step >= min)
            return step;
    }
    return 10 * power;
}

void paintAxis(QPainter& painter, const TimelineLayout& layout)
{
    constexpr double minSpacing = 110;
    const QRectF plot = layout.plot();
    const double length = inMilliseconds(layout.range().length());
    const double step = roundStep(length * minSpacing / plot.width());
    painter.setPen(widgets::colours().dim);
    for (int tick = 0; tick * step <= length; ++tick) {
        const double x = std::round(plot.left() + plot.width() * tick * step / length);
        painter.fillRect(QRectF(x, 0, 1, plot.bottom()), widgets::colours().line);
        painter.drawText(QRectF(x - minSpacing / 2, plot.bottom() - 2, minSpacing, TimelineLayout::axisHeight),
                         Qt::AlignCenter, tick == 0 ? "0" : widgets::describeDuration(tick * step));
    }
}

void paintSpan(QPainter& painter, const Span& span, QRectF bar, const QRectF& plot)
{
    // Leave a one-pixel gap between adjacent spans.
    bar = bar.adjusted(0, 0, bar.width() >= minSpanWidth ? -1 : 0, 0) & plot;
    painter.fillRect(bar, QBrush(colourOf(span.lane), span.estimated ? Qt::Dense4Pattern : Qt::SolidPattern));
    constexpr double minWidthForName = 34;
    if (bar.width() < minWidthForName || bar.height() < painter.fontMetrics().ascent())
        return;
    const bool isNamed = span.lane == Lane::Compute || span.lane == Lane::Compile;
    const QString name = isNamed ? model::toQt(span.name) : TimelineLayout::tr("frame %1").arg(span.frame);
    painter.setPen(Qt::black);
    painter.drawText(bar.adjusted(4, -2, 0, 2), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, static_cast<int>(bar.width()) - 6));
}

void paintTrack(QPainter& painter, const TimelineLayout& layout, const SpanTrack& track, const QRectF& row)
{
    const auto barOf = [&](const Span& span) {
        const double left = layout.xOf(span.start);
        return QRectF(left, row.top(), std::max(layout.xOf(span.end) - left, 1.0), row.height());
    };
    const auto end = track.firstStartingAfter(layout.range().end);
    for (auto entry = track.firstEndingFrom(layout.range().start); entry < end;) {
        const QRectF bar = barOf(*entry->span);
        const io::TimeRange column{entry->start, layout.timeAt(bar.left() + minSpanWidth)};
        auto next = bar.width() >= minSpanWidth ? std::next(entry)
                                                : std::max(track.firstStartingAfter(column.end), std::next(entry));
        if (next - entry > 1 && barOf(*std::prev(next)->span).width() >= minSpanWidth)
            --next;
        if (next - entry == 1) {
            paintSpan(painter, *entry->span, bar, layout.plot());
        } else {
            // The busier the column, the more opaque its colour.
            QColor colour = colourOf(entry->span->lane);
            colour.setAlphaF(
                static_cast<float>(std::lerp(0.35, 1.0, std::clamp(track.busyFraction(column), 0.0, 1.0))));
            const double width = std::clamp(layout.xOf(std::prev(next)->span->end) - bar.left(), 1.0, minSpanWidth);
            painter.fillRect(QRectF(bar.topLeft(), QSizeF(width, row.height())) & layout.plot(), colour);
        }
        entry = next;
    }
}

/// Returns the summary to show beside the group: its busy percentage.
QString paintSpans(QPainter& painter, const TimelineLayout& layout, const TrackGroup& group)
{
    double busy = 0;
    for (std::size_t row = 0; row < group.tracks.size(); ++row) {
        paintTrack(painter, layout, *group.tracks[row], group.rowOf(row));
        busy += group.tracks[row]->busyFraction(layout.range()) / static_cast<double>(group.tracks.size());
    }
    return TimelineLayout::tr("%1%").arg(qRound(100 * busy));
}

QString paintMemory(QPainter& painter, const TimelineLayout& layout, const TrackGroup& group)
{
    constexpr int columnWidth = 4;
    const QRectF& area = group.area;
    std::vector<std::size_t> allocated(ceilDiv(static_cast<int>(area.width()), columnWidth));
    for (int column = 0; column < std::ssize(allocated); ++column)
        allocated[column] = allocatedBytesAt(group, layout.timeAt(area.left() + (column + 1) * columnWidth));
    const std::size_t peak = std::ranges::max(allocated);
    for (int column = 0; column < std::ssize(allocated) && peak > 0; ++column) {
        const double height =
            std::ceil(area.height() * static_cast<double>(allocated[column]) / static_cast<double>(peak));
        const QRectF bar =
            QRectF(area.left() + column * columnWidth, area.bottom() - height, columnWidth, height) & area;
        painter.fillRect(bar, widgets::colours().selection);
        painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width(), 1)), widgets::colours().accent);
    }
    return peak > 0 ? model::toQt(formatBytes(peak)) : QString();
}

void paintArrow(QPainter& painter, QPointF from, QPointF to)
{
    if (from == to)
        return;
    constexpr double headLength = 6;
    const QLineF shaft(to, from);
    painter.drawLine(shaft);
    painter.drawPolygon(QPolygonF({to, to + QLineF::fromPolar(headLength, shaft.angle() + 25).p2(),
                                   to + QLineF::fromPolar(headLength, shaft.angle() - 25).p2()}));
}

} // namespace

void paintBackground(QPainter& painter, const TimelineLayout& layout)
{
    for (const TrackGroup& group : layout.groups()) {
        const bool isHeading = group.kind == TrackGroup::Kind::Heading;
        if (!isHeading)
            painter.fillRect(group.area, widgets::colours().field);
        painter.setPen(isHeading ? widgets::colours().text : widgets::colours().dim);
        painter.drawText(QRectF(12, group.area.top() - 2, layout.plot().right(), group.area.height() + 4),
                         Qt::AlignVCenter, group.label);
    }
}

void paintTracks(QPainter& painter, const TimelineLayout& layout)
{
    paintAxis(painter, layout);
    for (const TrackGroup& group : layout.groups()) {
        if (group.kind == TrackGroup::Kind::Heading)
            continue;
        const QString summary = group.kind == TrackGroup::Kind::MemoryGraph ? paintMemory(painter, layout, group)
                                                                            : paintSpans(painter, layout, group);
        painter.setPen(widgets::colours().dim);
        painter.drawText(QRectF(group.area.right(), group.area.top() - 2, TimelineLayout::summaryWidth - 12,
                                group.area.height() + 4),
                         Qt::AlignRight | Qt::AlignVCenter, summary);
    }
}

void paintStrip(QPainter& painter, const TimelineLayout& layout, const QRectF& area)
{
    constexpr auto rows = static_cast<double>(Lane::Compile);
    for (const TrackGroup& group : layout.groups()) {
        const QRectF row(area.left(), area.top() + area.height() * static_cast<double>(group.lane) / rows, area.width(),
                         area.height() / rows);
        for (std::size_t i = 0;
             i < group.tracks.size() && group.kind == TrackGroup::Kind::Spans && group.lane != Lane::Compile; ++i)
            paintTrack(painter, layout, *group.tracks[i], row);
    }
}

void paintSelection(QPainter& painter, const TimelineLayout& layout, const SpanSelection& selection)
{
    painter.save();
    painter.setClipRect(layout.plot());
    QColor dimming = widgets::colours().panel;
    dimming.setAlphaF(0.7F);
    painter.fillRect(layout.plot(), dimming);
    std::vector<const Span*> spans;
    for (const io::SharedSpanBatch& batch : selection.frame) {
        for (const Span& span : batch->spans) {
            spans.push_back(&span);
            if (layout.range().intersects(io::TimeRange::of(span)))
                paintSpan(painter, span, layout.barOf(span, *batch), layout.plot());
        }
    }

    // Clamp coordinates that lie far outside the view.
    const auto barOf = [&](const Span& span) {
        QRectF bar = layout.barOf(span, *selection.batch);
        const auto near = [&](double x) { return std::clamp(x, -layout.plot().width(), 2 * layout.plot().right()); };
        bar.setCoords(near(bar.left()), bar.top(), near(bar.right()), bar.bottom());
        return bar;
    };
    const auto link = [&](const Span& from, const Span& to) {
        paintArrow(painter, {barOf(from).right(), barOf(from).center().y()},
                   {barOf(to).left(), barOf(to).center().y()});
    };
    painter.setPen(QPen(widgets::colours().text, 1.2));
    painter.drawRect(barOf(*selection.span));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(widgets::colours().text);
    std::array<bool, laneNames.size()> hasArrow{};
    for (const Span& span : selection.batch->spans) {
        const bool isFirst = !std::exchange(hasArrow.at(static_cast<std::size_t>(span.lane)), true);
        if (const Span* awaited = isFirst ? io::predecessorOf(span, spans) : nullptr)
            link(*awaited, span);
    }

    // Queues are in-order, so a command that was queued early also waited for the previous one.
    const Span& span = *selection.span;
    const SpanTrack& track = layout.trackOf(span, *selection.batch);
    const auto own = track.firstStartingAfter(span.start - Clock::duration(1));
    if (own != track.entries().begin() && isDeviceLane(span.lane) &&
        std::prev(own)->span->end > span.start - span.sinceQueued) {
        const QRectF ahead = barOf(*std::prev(own)->span);
        paintArrow(painter, {std::max(ahead.left(), ahead.right() - 16), ahead.center().y()},
                   {barOf(span).left(), ahead.center().y()});
    }
    painter.restore();
}

void paintMeasuredRange(QPainter& painter, const TimelineLayout& layout, io::TimeRange measured)
{
    const QRectF plot = layout.plot();
    const QRectF area =
        QRectF(QPointF(layout.xOf(measured.start), 0), QPointF(layout.xOf(measured.end) + 1, plot.bottom())) & plot;
    if (area.isEmpty())
        return;
    QColor tint = widgets::colours().accent;
    for (const double x : {area.left(), area.right() - 1})
        painter.fillRect(QRectF(x, 0, 1, plot.bottom()), tint);
    tint.setAlphaF(0.2F);
    painter.fillRect(area, tint);

    const QString text = widgets::describeDuration(inMilliseconds(measured.length()));
    QRectF tag(0, 0, painter.fontMetrics().horizontalAdvance(text) + 16, TimelineLayout::axisHeight - 3);
    tag.moveCenter({area.center().x(), plot.bottom() + tag.height() / 2 - 1});
    // Cover the axis labels, which the duration label would partly overlap.
    painter.fillRect(QRectF(0, tag.top(), painter.device()->width(), TimelineLayout::axisHeight),
                     widgets::colours().panel);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(widgets::colours().accent);
    painter.drawRoundedRect(tag, 4, 4);
    painter.setPen(Qt::white);
    painter.drawText(tag, Qt::AlignCenter, text);
}

} // namespace ocellus::panels
