#include "ui/panels/export/export_contents.h"

#include "engine/batch/measurement_setup.h"
#include "ui/model/qt_support.h"
#include "ui/model/workspace.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

struct ExportText {
    Q_DECLARE_TR_FUNCTIONS(Export)
};

} // namespace

QString ExportContent::unmetRequirement(const Pipeline& pipeline, const analysis::MeasurementSettings& settings) const
{
    if (kind == Kind::Appearances && !model::referencePathOf(pipeline))
        return ExportText::tr("Pick an object first.");
    if (kind == Kind::Summary && !batch::sizedSchemaOf(pipeline))
        return ExportText::tr("Add %1 first.").arg(model::toQt(batch::detectorsThat(&Schema::hasSize)));
    if (kind == Kind::Labels && !tablesOf(pipeline).find(ShapeKind::Particle))
        return ExportText::tr("Add a Particles step first.");
    if (kind == Kind::Regions && std::ranges::all_of(settings.regions, &Region::isExcluded))
        return ExportText::tr("Draw a region first.");
    if (kind == Kind::Crossings && settings.countingLines.empty())
        return ExportText::tr("Draw a counting line first.");
    if ((kind == Kind::Tracks || kind == Kind::Crossings) && !ops::stepIndexOf("track", pipeline))
        return ExportText::tr("Add a Track step first.");
    if ((kind == Kind::Rois && !batch::findsObjects(pipeline)) ||
        (ops::stepIndexOf("track", pipeline) && !tablesOf(pipeline).tracked()))
        return ExportText::tr("Add %1 first.").arg(model::toQt(batch::detectorsThat(&Schema::hasArea)));
    return {};
}

std::vector<ExportContent> exportContents()
{
    using enum ExportContent::Kind;
    const std::vector<ExportContent::Format> tables{
        {"CSV", "csv"},
        {ExportText::tr("CSV for Excel"), "csv", true, io::CsvStyle::Spreadsheet},
        {ExportText::tr("CSV with semicolons and decimal commas"), "csv", true, io::CsvStyle::Semicolon}};
    std::vector<ExportContent::Format> tablesAndJson = tables;
    tablesAndJson.push_back({"JSON", "json"});
    return {
        {"picture",
         ExportText::tr("Annotated image"),
         "annotated",
         ExportText::tr("The image at full size, with its detections drawn on it."),
         &batch::Outputs::annotated,
         Annotated,
         {{"PNG", "png", false}, {"JPEG", "jpg", false}, {"SVG", "svg", false}}},
        {"video",
         ExportText::tr("Annotated video"),
         "annotated",
         ExportText::tr("Every frame, at its original timing, with its detections drawn on it."),
         &batch::Outputs::annotated,
         Annotated,
         {{"MP4", "mp4"}},
         true},
        {"overlay",
         ExportText::tr("Overlay"),
         "overlay",
         ExportText::tr("Only the detections, as vector graphics to overlay on the image in a figure."),
         &batch::Outputs::overlay,
         Overlay,
         {{"SVG", "svg", false}}},
        {"pixels",
         ExportText::tr("Filtered pixels"),
         "filtered",
         ExportText::tr("The values after the last filter. TIFF, NumPy and OME-Zarr keep them exactly."),
         &batch::Outputs::pixels,
         Pixels,
         {{"TIFF", "tif"}, {"NumPy", "npy"}, {"OME-Zarr", "zarr"}, {"PNG", "png", false}}},
        {"findings", ExportText::tr("Detections"), "detections",
         ExportText::tr("A table with a row for each detection."), &batch::Outputs::results, Detections, tablesAndJson},
        {"report",
         ExportText::tr("Report"),
         "report",
         ExportText::tr(
             "This frame with its scale bar, the histogram, the statistics, and the settings to reproduce them."),
         &batch::Outputs::report,
         Report,
         {{"PDF", "pdf"}},
         true},
        {"summary", ExportText::tr("Summary"), "summary",
         ExportText::tr("Count and size statistics, one row per source and per group."), &batch::Outputs::summary,
         Summary, tables, true},
        {"tracks", ExportText::tr("Tracks"), "tracks",
         ExportText::tr("A row for each tracked object, with its size, speed, path length and diffusion coefficient."),
         &batch::Outputs::tracks, Tracks, tables, true},
        {"trajectories", ExportText::tr("Trajectories"), "trajectories",
         ExportText::tr("A row for each position of each tracked object."), &batch::Outputs::trajectories, Tracks,
         tables, true},
        {"msd", ExportText::tr("Mean squared displacement"), "msd",
         ExportText::tr("A row for each lag, over all tracks."), &batch::Outputs::msd, Tracks, tables, true},
        {"crossings", ExportText::tr("Line crossings"), "crossings",
         ExportText::tr("A row for each object that crossed a counting line, with the time."),
         &batch::Outputs::crossings, Crossings, tables, true},
        {"regions", ExportText::tr("Intensity in regions"), "regions",
         ExportText::tr("The area of each region and its intensity in each channel, frame by frame."),
         &batch::Outputs::regionStatistics, Regions, tables, true},
        {"labels",
         ExportText::tr("Label image"),
         "labels",
         ExportText::tr("Each particle's pixels hold its number, and the background is 0."),
         &batch::Outputs::labels,
         Labels,
         {{"TIFF", "tif"}, {"NumPy", "npy"}}},
        {"rois",
         ExportText::tr("ImageJ ROI set"),
         "rois",
         ExportText::tr("Each object's outline, for the ROI Manager of ImageJ and Fiji."),
         &batch::Outputs::rois,
         Rois,
         {{"ZIP", "zip"}}},
        {"appearances", ExportText::tr("Object appearances"), "appearances",
         ExportText::tr("The first and the last frame and time of each interval in which the object is found."),
         &batch::Outputs::appearances, Appearances, tables, true},
        {"trace",
         ExportText::tr("Trace"),
         "trace",
         ExportText::tr("Runs these frames again, and records each transfer and kernel for Perfetto."),
         &batch::Outputs::trace,
         Trace,
         {{"Chrome JSON", "json"}},
         true}};
}

} // namespace ocellus::panels
