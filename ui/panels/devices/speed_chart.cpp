#include "ui/panels/devices/speed_chart.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QPainter>

namespace ocellus::panels {
namespace {

constexpr int gap = 6;
constexpr int barsInRow = 3;

struct Bar {
    double milliseconds;
    QString label;
    QColor colour;
};

std::vector<Bar> barsOf(const bench::BenchResult& result)
{
    const double own = result.measured.timing.median;
    QString label = SpeedChart::tr("Ocellus, %1").arg(widgets::describeDuration(own));
    if (result.measured.frames > 1)
        label += SpeedChart::tr(", %L1 frames/s").arg(qRound(result.framesPerSecond()));
    std::vector<Bar> bars{{own, label, widgets::colours().accent}};
    for (const auto& [timing, where] :
         {std::pair(result.openCvOnOpenCl, SpeedChart::tr("OpenCV on this device, %1 (%2×)")),
          std::pair(result.openCvOnCpu, SpeedChart::tr("OpenCV on the CPU, %1 (%2×)"))}) {
        if (timing)
            bars.push_back({timing->median,
                            where.arg(widgets::describeDuration(timing->median)).arg(timing->median / own, 0, 'f', 1),
                            widgets::colours().dim});
    }
    return bars;
}

} // namespace

SpeedChart::SpeedChart()
{
    setAccessibleName(tr("Times"));
}

int SpeedChart::rowHeight() const
{
    return barsInRow * fontMetrics().height() + 2 * gap;
}

void SpeedChart::add(bench::BenchResult result)
{
    results_.push_back(std::move(result));
    setMinimumHeight(static_cast<int>(results_.size()) * rowHeight());
    update();
}

void SpeedChart::clear()
{
    results_.clear();
    setMinimumHeight(0);
    update();
}

void SpeedChart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), widgets::colours().panel);
    if (results_.empty()) {
        painter.setPen(widgets::colours().dim);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("Run times each operation beside OpenCV, on generated images.\nTune searches for the "
                            "fastest kernel parameters for this device.\nEither takes a few minutes."));
    }
    QRect row(0, 0, width(), rowHeight());
    for (const bench::BenchResult& result : results_) {
        painter.fillRect(row.left(), row.bottom(), row.width(), 1, widgets::colours().line);
        paintRow(painter, result, row.adjusted(gap, gap, -gap, -gap));
        row.translate(0, rowHeight());
    }
}

void SpeedChart::paintRow(QPainter& painter, const bench::BenchResult& result, const QRect& row) const
{
    const int line = fontMetrics().height();
    const int nameWidth = row.width() / 4;
    painter.setPen(widgets::colours().text);
    painter.drawText(row, Qt::AlignTop, model::toQt(result.name));
    if (!result.measured.mismatch.empty()) {
        painter.setPen(widgets::colours().problem);
        painter.drawText(row.adjusted(nameWidth, 0, 0, 0), Qt::TextWordWrap,
                         tr("Wrong answer: %1").arg(model::toQt(result.measured.mismatch)));
        return;
    }
    const QString peakText =
        result.bound == bench::BenchResult::Bound::Bandwidth ? tr("%1% of the bandwidth") : tr("%1% of peak compute");
    painter.setPen(widgets::colours().dim);
    painter.drawText(row.translated(0, line), Qt::AlignTop,
                     peakText.arg(qRound(100 * result.fractionOfPeak())) + '\n' + model::toQt(result.baseline));

    const std::vector<Bar> bars = barsOf(result);
    const double longest = std::ranges::max(bars, {}, &Bar::milliseconds).milliseconds;
    QRectF barRect(row.left() + nameWidth, row.top(), row.width() / 3.0, line);
    for (const auto& [milliseconds, label, colour] : bars) {
        const double length = std::max(barRect.width() * milliseconds / longest, 2.0);
        painter.fillRect(QRectF(barRect.left(), barRect.top() + 2, length, line - 4), colour);
        painter.setPen(colour == widgets::colours().accent ? widgets::colours().text : widgets::colours().dim);
        painter.drawText(barRect.adjusted(length + gap, 0, row.width(), 0), Qt::AlignVCenter, label);
        barRect.translate(0, line);
    }
}

} // namespace ocellus::panels
