#include "ui/render/report_writer.h"

#include "engine/analysis/full_frame.h"
#include "engine/analysis/slice_objects.h"
#include "engine/analysis/statistics_accumulator.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/batch/report_method.h"
#include "engine/batch/short_paths.h"
#include "ui/render/annotate.h"
#include "ui/render/overlay.h"
#include "ui/render/report_plots.h"

#include <QBuffer>
#include <QLocale>

#include <numeric>
#include <ranges>

namespace ocellus::render {
namespace {

constexpr TextStyle captionStyle{8};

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
        : io::Writer(path), options_(std::move(options)), accumulator_(options_.minFrames),
          comparisons_(analysis::comparisonsOf(options_.comparedColumns, options_.minFrames))
    {
    }

    void write(const FrameResult& result) override
    {
        accumulator_.add(result);
        automatic_.add(result.detections.automatic);
        if (const std::optional<analysis::Drift> drift = analysis::Drift::of(result))
            drifts_.push_back(*drift);
        for (analysis::GroupComparison& comparison : comparisons_)
            comparison.add(result);
        trajectories_.add(result);
        if (!result.measurements.regions.empty() && analysis::canMeasureRegions(result))
            regions_.add(result.frame.index, analysis::measureRegions(result));
        dropped_[result.frame.sequenceStart()] = result.frame.origin.droppedBefore;
        if (!shown_ || result.frame.index <= options_.shownFrame)
            shown_ = slices_.withVolumeRows(result);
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
        if (hasSizes && all->frames().size() > 1 && comparisons_.front().groups().empty()) {
            pages.skip(14);
            addTimeSeries(pages, *all);
        }
        if (drifts_.size() > 1) {
            pages.skip(14);
            addDrift(pages, drifts_, UnitScale::of(*shown_));
        }
        if (all)
            addSquaredDisplacements(pages, trajectories_, all->scale());
        if (regions_.hasSeveralFrames())
            addRegionPlots(pages, regions_);
        if (hasSizes && pages.number() == 1)
            pages.newPage();
        for (const analysis::GroupComparison& comparison : comparisons_) {
            if (!comparison.groups().empty())
                addComparison(pages, GroupPlots(comparison));
        }
        if (isSized && entries.size() > 1)
            addSources(pages, entries, paths);
        batch::ReportMethod method = options_.method;
        const auto counts = std::views::values(dropped_);
        if (const std::int64_t dropped = std::reduce(counts.begin(), counts.end());
            dropped > 0 && !method.sections.empty())
            method.sections.front().entries.push_back({"Dropped frames", std::to_string(dropped)});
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
    std::vector<analysis::GroupComparison> comparisons_;
    static constexpr std::size_t maxLag = 20;
    analysis::Trajectories trajectories_{maxLag, maxLag + 1};
    RegionPlots regions_;
    analysis::SliceObjects slices_;
    batch::AutomaticRanges automatic_;
    std::vector<analysis::Drift> drifts_;
    std::map<int, std::int64_t> dropped_; ///< By the first frame of each sequence
    std::optional<FrameResult> shown_;
};

} // namespace

std::unique_ptr<io::Writer> openReportWriter(const std::string& path, batch::ReportOptions options)
{
    return std::make_unique<ReportWriter>(path, std::move(options));
}

} // namespace ocellus::render
