#include "ui/export/export_contents.h"

#include "engine/run/measurement_setup.h"
#include "ui/workspace/workspace.h"

#include <QCoreApplication>

namespace ocellus {
namespace {

struct ExportText {
    Q_DECLARE_TR_FUNCTIONS(Export)
};

} // namespace

QString ExportContent::unmetRequirement(const Pipeline& pipeline) const
{
    if (kind == Kind::Appearances && !referencePathOf(pipeline))
        return ExportText::tr("Pick an object first.");
    if (kind == Kind::Summary && !findsSizes(pipeline))
        return ExportText::tr("Add a Circles or a Segments step first.");
    if (kind == Kind::Tracks && !stepIndexOf("track", pipeline))
        return ExportText::tr("Add a Track step first.");
    if ((kind == Kind::Rois || stepIndexOf("track", pipeline)) && !stepIndexOf("circles", pipeline))
        return ExportText::tr("Add a Circles step first.");
    return {};
}

std::vector<ExportContent> exportContents()
{
    using enum ExportContent::Kind;
    const std::vector<ExportContent::Format> tables{
        {"CSV", "csv"},
        {ExportText::tr("CSV for Excel"), "csv", true, CsvStyle::Spreadsheet},
        {ExportText::tr("CSV with semicolons and decimal commas"), "csv", true, CsvStyle::Semicolon}};
    std::vector<ExportContent::Format> tablesAndJson = tables;
    tablesAndJson.push_back({"JSON", "json"});
    return {
        {"picture",
         ExportText::tr("Annotated picture"),
         "annotated",
         ExportText::tr("The picture at full size, with its findings drawn on it."),
         &Outputs::annotated,
         Annotated,
         {{"PNG", "png", false}, {"JPEG", "jpg", false}, {"SVG", "svg", false}}},
        {"video",
         ExportText::tr("Annotated video"),
         "annotated",
         ExportText::tr("Every frame at its own time, with its findings drawn on it."),
         &Outputs::annotated,
         Annotated,
         {{"MP4", "mp4"}},
         true},
        {"overlay",
         ExportText::tr("Overlay"),
         "overlay",
         ExportText::tr("The findings alone as a drawing, to lay over the picture in a figure."),
         &Outputs::overlay,
         Overlay,
         {{"SVG", "svg", false}}},
        {"pixels",
         ExportText::tr("Filtered pixels"),
         "filtered",
         ExportText::tr("The values after the last filter. TIFF and NumPy keep them exactly."),
         &Outputs::pixels,
         Pixels,
         {{"TIFF", "tif"}, {"NumPy", "npy"}, {"PNG", "png", false}}},
        {"findings", ExportText::tr("Findings"), "findings",
         ExportText::tr("Every circle, line, segment, keypoint and object as numbers."), &Outputs::results, Detections,
         tablesAndJson},
        {"report",
         ExportText::tr("Report"),
         "report",
         ExportText::tr(
             "This frame with its scale bar, the histogram, the statistics, and all that it takes to get them again."),
         &Outputs::report,
         Report,
         {{"PDF", "pdf"}},
         true},
        {"summary", ExportText::tr("Summary"), "summary",
         ExportText::tr("The count and the statistics of the sizes, in a row for each source."), &Outputs::summary,
         Summary, tables, true},
        {"tracks", ExportText::tr("Tracks"), "tracks",
         ExportText::tr("A row for each tracked circle, with its mean diameter and speed."), &Outputs::tracks, Tracks,
         tables, true},
        {"rois",
         ExportText::tr("ImageJ ROI set"),
         "rois",
         ExportText::tr("Each circle as an oval, for the ROI Manager of ImageJ and Fiji."),
         &Outputs::rois,
         Rois,
         {{"ZIP", "zip"}}},
        {"appearances", ExportText::tr("When the object appears"), "appearances",
         ExportText::tr("The first and the last frame and time of each stretch in which the object is found."),
         &Outputs::appearances, Appearances, tables, true},
        {"trace",
         ExportText::tr("Trace"),
         "trace",
         ExportText::tr("Runs these frames again, and records each transfer and kernel for Perfetto."),
         &Outputs::trace,
         Trace,
         {{"Chrome JSON", "json"}},
         true}};
}

} // namespace ocellus
