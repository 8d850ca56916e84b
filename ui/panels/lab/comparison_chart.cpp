#include "ui/panels/lab/comparison_chart.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QPainter>

namespace ocellus::panels {
namespace {

constexpr int gap = 8;

QString describeVerdict(const lab::VariantResult& result)
{
    switch (result.verdict) {
    case lab::SpeedVerdict::Faster:
        return ComparisonChart::tr("%1× faster").arg(1 / result.ratio, 0, 'f', 2);
    case lab::SpeedVerdict::Slower:
        return ComparisonChart::tr("%1× slower").arg(result.ratio, 0, 'f', 2);
    default:
        return model::translated(nameOf(result.verdict));
    }
}

} // namespace

ComparisonChart::ComparisonChart()
{
    setAccessibleName(tr("Times of the variants"));
}

int ComparisonChart::rowHeight() const
{
    return 2 * fontMetrics().height() + 2 * gap + 4;
}

void ComparisonChart::setComparison(lab::VariantComparison comparison)
{
    comparison_ = std::move(comparison);
    setMinimumHeight(static_cast<int>(comparison_.results.size()) * rowHeight());
    QStringList lines;
    for (const lab::VariantResult& result : comparison_.results)
        lines << QString("%1: %2. %3").arg(model::toQt(result.label), describeVerdict(result), detailsOf(result));
    setAccessibleDescription(lines.join('\n'));
    setToolTip(widgets::plainToolTip(lines.join('\n')));
    update();
}

QString ComparisonChart::detailsOf(const lab::VariantResult& result) const
{
    if (result.verdict == lab::SpeedVerdict::Failed)
        return model::toQt(result.failure).simplified();
    if (!result.outputMismatch.empty())
        return tr("Its output differs: %1").arg(model::toQt(result.outputMismatch));
    const QString bandwidthText =
        tr("%1% of the bandwidth").arg(100 * result.bytesPerSecond() / comparison_.deviceBytesPerSecond, 0, 'f', 1);
    return result.sameCodeAs ? tr("%1; the same binary as %2")
                                   .arg(bandwidthText, model::toQt(comparison_.results.at(*result.sameCodeAs).label))
                             : bandwidthText;
}

void ComparisonChart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), widgets::colours().panel);
    if (comparison_.results.empty()) {
        painter.setPen(widgets::colours().dim);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("Each variant runs on the current frame, interleaved with the others.\nTheir outputs are "
                            "checked against the first one's."));
    }
    QRect row(0, 0, width(), rowHeight());
    for (const lab::VariantResult& result : comparison_.results) {
        painter.fillRect(row.left(), row.bottom(), row.width(), 1, widgets::colours().line);
        paintRow(painter, result, row.adjusted(0, gap, 0, -gap));
        row.translate(0, rowHeight());
    }
}

void ComparisonChart::paintRow(QPainter& painter, const lab::VariantResult& result, const QRect& row) const
{
    const int line = fontMetrics().height();
    const int nameWidth = row.width() * 3 / 10;
    const QRect rest = row.adjusted(nameWidth, 0, 0, 0);
    const bool isWrong = result.verdict == lab::SpeedVerdict::Failed || !result.outputMismatch.empty();
    painter.setPen(widgets::colours().text);
    painter.drawText(QRect(row.left(), row.top(), nameWidth - gap, row.height()), Qt::TextWordWrap,
                     model::toQt(result.label));
    painter.setPen(isWrong ? widgets::colours().problem : widgets::colours().dim);
    if (result.verdict == lab::SpeedVerdict::Failed) {
        painter.drawText(rest, Qt::TextWordWrap, detailsOf(result));
        return;
    }
    painter.drawText(rest, Qt::AlignBottom, fontMetrics().elidedText(detailsOf(result), Qt::ElideRight, rest.width()));

    const double scale = 0.55 * rest.width() /
                         std::ranges::max(comparison_.results, {}, &lab::VariantResult::upperQuartile).upperQuartile;
    const auto barRect = [&](double from, double to, double thickness) {
        return QRectF(rest.left() + from * scale, rest.top() + (line - thickness) / 2,
                      std::max((to - from) * scale, 2.0), thickness);
    };
    const QColor plain =
        result.verdict == lab::SpeedVerdict::Faster ? widgets::colours().accent : widgets::colours().dim;
    painter.fillRect(barRect(0, result.median, line - 4), isWrong ? widgets::colours().problem : plain);
    painter.fillRect(barRect(result.lowerQuartile, result.upperQuartile, 2), widgets::colours().text);
    painter.setPen(widgets::colours().text);
    painter.drawText(rest.adjusted(qRound(result.upperQuartile * scale) + gap, 0, 0, 0), Qt::AlignTop,
                     tr("%1, %2").arg(widgets::describeDuration(result.median), describeVerdict(result)));
}

} // namespace ocellus::panels
