#include "ui/render/report_writer.h"

#include "engine/analysis/drift.h"
#include "engine/analysis/full_frame.h"
#include "engine/analysis/statistics_accumulator.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/batch/report_method.h"
#include "engine/batch/short_paths.h"
#include "ui/render/annotate.h"
#include "ui/render/overlay.h"
#include "ui/render/pdf_pages.h"
#include "ui/render/plot.h"

#include <QBuffer>
#include <QLocale>

namespace ocellus::render {
namespace {

constexpr TextStyle captionStyle{8};

QString toText(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString fileNameOf(const std::string& path)
{
    return toText(batch::ShortPaths({}).of(path)).section('/', -1);
}

QString sizeLabelOf(const Schema& schema)
{
    return toText(capitalised(analysis::sizeNameOf(schema)));
}

QString countedNounOf(const analysis::Population& population)
{
    return (population.isTracked() ? "tracked " : "") + toText(population.schema()->name);
}

QString captionOf(const FrameResult& shown, const batch::ShortPaths& paths)
{
    const Measurements& measurements = shown.measurements;
    QString caption =
        QString("Frame %1, from %2.").arg(QString::number(shown.frame.index), toText(paths.of(shown.frame.source)));
    if (!measurements.trails.empty())
        caption += " Numbers are track IDs, and lines show recent trajectories.";
    analysis::Population population;
    population.add(shown);
    if (population.manualCount() > 0)
        caption += " Objects with a dashed outline were corrected manually.";
    if (!std::ranges::all_of(measurements.regions, &Region::isExcluded))
        caption += " Solid white outlines are the regions of interest.";
    if (std::ranges::any_of(measurements.regions, &Region::isExcluded))
        caption += " Regions with a dashed outline were excluded.";
    if (!UnitScale::of(shown).isCalibrated())
        caption += " There is no pixel size, so lengths are in pixels.";
    return caption;
}

void addFigure(PdfPages& pages, const FrameResult& shown, Appearance appearance, const batch::ShortPaths& paths)
{
    constexpr double maxHeight = 310;
    constexpr double textSize = 9;
    constexpr double strokeFactor = 0.55;
    const Shape shape = shown.image.shape();
    const double zoom = std::min(PdfPages::width / shape.width, maxHeight / shape.height);
    const QRectF area = pages.reserve(zoom * shape.height);
    const ViewTransform viewTransform =
        ViewTransform::of(shown, {area.center().x() - zoom * shape.width / 2, area.top()}, zoom);
    appearance.hasScaleBar = true;
    appearance.widthFactor *= strokeFactor;

    QPainter& painter = pages.painter();
    painter.drawImage(viewTransform.area(), paintPlain(shown, appearance));
    paintDetections(painter, shown.detections, viewTransform, viewTransform.area(), appearance, RenderTarget::File);
    paintOverlays(painter, overlaysOf(shown, {viewTransform, viewTransform.area(), textSize}, appearance),
                  viewTransform.area());
    pages.skip(5);
    pages.addText(captionOf(shown, paths), captionStyle, PdfPages::grey);
}

void addDistribution(PdfPages& pages, const analysis::Population& population)
{
    constexpr double height = 158;
    constexpr double tableWidth = 185;
    constexpr double gap = 22;
    constexpr double rowHeight = 15;
    const std::vector<double> sizes = population.sizes();
    const analysis::Histogram histogram = analysis::Histogram::of(sizes);
    const QRectF area = pages.reserve(height);
    QPainter& painter = pages.painter();
    const QString title =
        sizeLabelOf(*population.schema()) + " (" + toText(population.scale().symbol(Dimension::Length)) + ")";
    Plot(painter, area.adjusted(0, 0, -tableWidth - gap, 0), PlotAxis::spanning(histogram.start, histogram.end()),
         title, PlotAxis::round(0, std::ranges::max(histogram.counts), 1), "Count")
        .paintBars(histogram);

    QRectF row(area.right() - tableWidth, area.top(), tableWidth, rowHeight);
    for (const analysis::SummaryLine& line : analysis::summaryLinesOf(population, analysis::Statistics::of(sizes))) {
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

void addSources(PdfPages& pages, std::span<const analysis::StatisticsAccumulator::Entry> entries,
                const batch::ShortPaths& paths)
{
    pages.addHeading(sizeLabelOf(*entries.front().schema) + " by source");
    pages.addRow({"Source", "Frames", "Count", "Mean", "SD", "D10", "D50", "D90", "Unit"}, true);
    for (const analysis::StatisticsAccumulator::Entry& entry : entries) {
        const analysis::Statistics& statistics = entry.statistics;
        QStringList cells{toText(paths.of(entry.source)), QString::number(entry.frames),
                          QString::number(statistics.count)};
        for (const std::optional<double> size : {std::optional(statistics.mean),
                                                 statistics.deviation,
                                                 {statistics.d10},
                                                 {statistics.d50},
                                                 {statistics.d90}})
            cells << (size && statistics.count > 0 ? toText(formatSignificant(*size, statistics.mean)) : "–");
        pages.addRow(cells << toText(entry.scale.symbol(Dimension::Length)), false);
    }
}

void addMethod(PdfPages& pages, const batch::ReportMethod& method)
{
    for (const batch::ReportMethod::Section& section : method.sections) {
        pages.addHeading(toText(section.heading));
        for (const batch::ReportMethod::Entry& entry : section.entries)
            pages.addEntry(toText(entry.name), toText(entry.text));
    }
    pages.addHeading("Command to reproduce");
    pages.addText(toText(method.command), {.size = 7.5, .isMonospace = true});
    pages.skip(5);
    pages.addText(toText(method.remark), captionStyle, PdfPages::grey);
}

class ReportWriter : public io::Writer {
public:
    ReportWriter(const std::string& path, batch::ReportOptions options)
        : io::Writer(path), options_(std::move(options)), accumulator_(options_.minFrames)
    {
    }

    void write(const FrameResult& result) override
    {
        accumulator_.add(result);
        automatic_.add(result.detections.automatic);
        if (const std::optional<analysis::Drift> drift = analysis::Drift::of(result))
            drifts_.push_back(*drift);
        if (!shown_ || result.frame.index <= options_.shownFrame)
            shown_ = result;
    }

private:
    void finish() override
    {
        QBuffer pdf;
        pdf.open(QIODevice::WriteOnly);
        paint(pdf);
        file().append(pdf.data().toStdString());
    }

    void paint(QIODevice& device) const
    {
        const std::vector<analysis::StatisticsAccumulator::Entry> entries = accumulator_.entries();
        const QString title =
            entries.size() == 1 ? fileNameOf(entries.front().source) : QString("%1 sources").arg(entries.size());
        std::vector<std::string> sources(entries.size());
        std::ranges::transform(entries, sources.begin(), &analysis::StatisticsAccumulator::Entry::source);
        const batch::ShortPaths paths(sources);
        const bool isSized = shown_->detections.sized() != nullptr;
        const std::optional<analysis::Population>& all = accumulator_.all();
        const bool hasSizes = isSized && all && !all->sizes().empty();

        PdfPages pages(device, title, "Ocellus " + toText(version()));
        pages.addText(title, {17, QFont::DemiBold});
        if (isSized)
            pages.addText(headline(), {10.5});
        pages.skip(12);
        addFigure(pages, analysis::embedInFullFrame(*shown_), options_.appearance, paths);
        if (hasSizes) {
            pages.skip(18);
            addDistribution(pages, *all);
        }
        if (hasSizes && all->frames().size() > 1) {
            pages.skip(14);
            addTimeSeries(pages, *all);
        }
        if (drifts_.size() > 1) {
            pages.skip(14);
            addDrift(pages, drifts_, UnitScale::of(*shown_));
        }
        if (hasSizes)
            pages.newPage();
        if (isSized && entries.size() > 1)
            addSources(pages, entries, paths);
        batch::ReportMethod method = options_.method;
        if (const batch::ReportMethod::Section chosen = automatic_.sectionFor(options_.pipeline);
            !chosen.entries.empty())
            method.sections.push_back(chosen);
        addMethod(pages, method);
    }

    QString headline() const
    {
        const std::optional<analysis::Population>& all = accumulator_.all();
        if (!all)
            return "The sources have different units, so statistics are given per source only.";
        const analysis::Statistics statistics = analysis::Statistics::of(all->sizes());
        if (statistics.count == 0)
            return "No " + countedNounOf(*all) + " were found.";
        return QString("%1 %2%3, n = %4 %5")
            .arg(sizeLabelOf(*all->schema()), toText(statistics.formatMeanSd(all->scale().symbol(Dimension::Length))),
                 statistics.deviation ? " (mean ± SD)" : "",
                 QLocale(QLocale::English).toString(qulonglong{statistics.count}), countedNounOf(*all));
    }

    batch::ReportOptions options_;
    analysis::StatisticsAccumulator accumulator_;
    batch::AutomaticRanges automatic_;
    std::vector<analysis::Drift> drifts_;
    std::optional<FrameResult> shown_;
};

} // namespace

std::unique_ptr<io::Writer> openReportWriter(const std::string& path, batch::ReportOptions options)
{
    return std::make_unique<ReportWriter>(path, std::move(options));
}

} // namespace ocellus::render
