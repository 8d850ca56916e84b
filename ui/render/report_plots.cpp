#include "ui/render/report_plots.h"

#include "engine/base/text.h"

namespace ocellus::render {
namespace {

/// Calls `paint(box, index)` for each of that many charts, in rows of `columns`.
template <typename Paint>
void addCharts(PdfPages& pages, std::size_t count, std::size_t columns, Paint paint)
{
    constexpr double gap = 12;
    const double width = (PdfPages::width + gap) / static_cast<double>(columns);
    for (std::size_t first = 0; first < count; first += columns) {
        pages.skip(8);
        const QRectF row = pages.reserve(122);
        for (std::size_t i = first; i < std::min(first + columns, count); ++i)
            paint(QRectF(row.left() + width * static_cast<double>(i - first), row.top(), width - gap, row.height()), i);
    }
}

} // namespace

void addDistribution(PdfPages& pages, const analysis::Population& population)
{
    constexpr double tableWidth = 185;
    constexpr double gap = 22;
    constexpr double rowHeight = 15;
    const std::vector<double> sizes = population.sizes();
    const analysis::Histogram histogram = analysis::Histogram::of(sizes);
    const std::vector<analysis::SummaryLine> lines =
        analysis::summaryLinesOf(population, analysis::Statistics::of(sizes));
    const QRectF area = pages.reserve(std::max(158.0, rowHeight * static_cast<double>(lines.size())));
    QPainter& painter = pages.painter();
    const QString title = axisTitleOf(toText(capitalised(population.measureName())), toText(population.unit()));
    Plot(painter, area.adjusted(0, 0, -tableWidth - gap, 0), PlotAxis::spanning(histogram.start, histogram.end()),
         title, PlotAxis::round(0, std::ranges::max(histogram.counts), 1), "Count")
        .paintBars(histogram);

    QRectF row(area.right() - tableWidth, area.top(), tableWidth, rowHeight);
    for (const analysis::SummaryLine& line : lines) {
        painter.setPen(PdfPages::grey);
        TextStyle{8.5}.paint(painter, row, Qt::AlignVCenter, toText(line.label));
        painter.setPen(Qt::black);
        TextStyle{8.5}.paint(painter, row, Qt::AlignRight | Qt::AlignVCenter, toText(line.value));
        painter.setPen(QPen(PdfPages::faint, 0.4));
        painter.drawLine(row.bottomLeft(), row.bottomRight());
        row.translate(0, rowHeight);
    }
}

void addTimeSeries(PdfPages& pages, const analysis::Population& population)
{
    const analysis::TimeSeries series = analysis::TimeSeries::of(population);
    QPolygonF counts;
    QPolygonF sizes;
    for (const analysis::Population::FrameSummary& summary : series.frames) {
        counts << QPointF(series.xOf(summary), summary.count);
        if (summary.count > 0)
            sizes << QPointF(series.xOf(summary), summary.meanSize);
    }
    const QRectF area = pages.reserve(122);
    const QSizeF half(area.width() / 2 - 8, area.height());
    const PlotAxis time = PlotAxis::spanning(counts.front().x(), counts.back().x(), series.isTimed ? 0 : 1);
    const QString timeTitle = series.isTimed ? "Time (s)" : "Frame";
    const QRectF spread = sizes.boundingRect();
    Plot(pages.painter(), {area.topLeft(), half}, time, timeTitle, PlotAxis::round(spread.top(), spread.bottom()),
         "Mean (" + toText(population.scale().symbol(Dimension::Length)) + ")")
        .paintLine(sizes);
    Plot(pages.painter(), {area.topRight() - QPointF(half.width(), 0), half}, time, timeTitle,
         PlotAxis::round(0, counts.boundingRect().bottom(), 1), "Count in view")
        .paintLine(counts);
}

void addDrift(PdfPages& pages, std::span<const analysis::Drift> drifts, const UnitScale& scale)
{
    const QRectF area = pages.reserve(122);
    const QSizeF half(area.width() / 2 - 8, area.height());
    for (const auto axis : {&analysis::Drift::x, &analysis::Drift::y}) {
        const bool isX = axis == &analysis::Drift::x;
        QPolygonF values;
        for (const analysis::Drift& drift : drifts)
            values << QPointF(drift.frame, drift.*axis);
        const QRectF spread = values.boundingRect();
        Plot(pages.painter(), {isX ? area.topLeft() : area.topRight() - QPointF(half.width(), 0), half},
             PlotAxis::spanning(spread.left(), spread.right(), 1), "Frame",
             PlotAxis::round(spread.top(), spread.bottom()),
             QString("Drift in %1 (%2)").arg(isX ? "x" : "y", toText(scale.symbol(Dimension::Length))))
            .paintLine(values);
    }
}

void addSquaredDisplacements(PdfPages& pages, const analysis::Trajectories& trajectories, const UnitScale& scale)
{
    QPolygonF values;
    for (const auto& [sum, duration, count] : trajectories.byLag()) {
        if (count > 0)
            values << QPointF(duration, sum) / static_cast<double>(count);
    }
    if (values.size() < 2)
        return;
    addCharts(pages, 1, 2, [&](const QRectF& box, std::size_t /*index*/) {
        Plot plot(pages.painter(), box, PlotAxis::round(0, values.back().x()),
                  scale.isTimed ? "Lag (s)" : "Lag (frames)", PlotAxis::round(0, values.boundingRect().bottom()),
                  axisTitleOf("MSD", toText(scale.symbol(Dimension::Area))));
        plot.paintLine(values);
        plot.paintDots(values, PlotColours().data);
    });
}

void addComparison(PdfPages& pages, const GroupPlots& plots)
{
    constexpr double boxesHeight = 150;
    pages.addHeading(plots.quantity + " by group", boxesHeight);
    const double width = std::min(PdfPages::width, 60 + 95 * static_cast<double>(plots.groups.size()));
    plots.paintBoxes(pages.painter(), pages.reserve(boxesHeight).adjusted(0, 0, width - PdfPages::width, 0), {});
    pages.addText("A box spans the quartiles of the objects, and its whiskers reach up to 1.5 times its height. Each "
                  "dot is the mean of one image.",
                  {8}, PdfPages::grey);
    addCharts(pages, plots.groups.size(), plots.groups.size() % 3 == 0 ? 3 : 2,
              [&](const QRectF& box, std::size_t group) { plots.paintHistogram(pages.painter(), box, group, {}); });
    pages.skip(10);
    pages.addRow({"Group", "Objects", "Mean", "SD", "Median", "Images", "Mean", "SD", "Unit"}, true);
    for (const GroupPlots::Group& group : plots.groups) {
        const auto cell = [&](std::optional<double> value) {
            return value && group.objects.count > 0 ? toText(formatSignificant(*value, std::abs(group.objects.mean)))
                                                    : "–";
        };
        pages.addRow({group.name, QString::number(group.objects.count), cell(group.objects.mean),
                      cell(group.objects.deviation), cell(group.objects.d50), QString::number(group.images),
                      cell(group.ofImageMeans.mean), cell(group.ofImageMeans.deviation), plots.unit},
                     false);
    }
    pages.skip(4);
    pages.addText("The first mean and SD are over the objects, and the second over the means of the images.", {8},
                  PdfPages::grey);
}

void addRegionPlots(PdfPages& pages, const RegionPlots& plots)
{
    pages.addHeading("Intensity in the regions", 130);
    addCharts(pages, plots.channelCount(), 2, [&](const QRectF& box, std::size_t channel) {
        plots.paint(pages.painter(), box, static_cast<int>(channel), "Frame", {});
    });
}

} // namespace ocellus::render
