#include "ui/export/export_contents.h"

#include <QCoreApplication>

namespace ocellus {
namespace {

struct Words {
    Q_DECLARE_TR_FUNCTIONS(Export)
};

} // namespace

std::vector<ExportContent> exportContents()
{
    using enum ExportContent::Kind;
    return {{"picture",
             Words::tr("Annotated picture"),
             "annotated",
             Words::tr("The picture at full size, with its findings drawn on it."),
             &Outputs::annotated,
             Annotated,
             {{"PNG", "png", false}, {"JPEG", "jpg", false}, {"SVG", "svg", false}}},
            {"video",
             Words::tr("Annotated video"),
             "annotated",
             Words::tr("Every frame at its own time, with its findings drawn on it."),
             &Outputs::annotated,
             Annotated,
             {{"MP4", "mp4"}},
             true},
            {"overlay",
             Words::tr("Overlay"),
             "overlay",
             Words::tr("The findings alone as a drawing, to lay over the picture in a figure."),
             &Outputs::overlay,
             Overlay,
             {{"SVG", "svg", false}}},
            {"pixels",
             Words::tr("Filtered pixels"),
             "filtered",
             Words::tr("The values after the last filter. TIFF and NumPy keep them exactly."),
             &Outputs::pixels,
             Pixels,
             {{"TIFF", "tif"}, {"NumPy", "npy"}, {"PNG", "png", false}}},
            {"findings",
             Words::tr("Findings"),
             "findings",
             Words::tr("Every circle, line, segment, keypoint and object as numbers."),
             &Outputs::results,
             Findings,
             {{"CSV", "csv"}, {"JSON", "json"}}},
            {"appearances",
             Words::tr("When the object appears"),
             "appearances",
             Words::tr("The first and the last frame and time of each stretch in which the object is found."),
             &Outputs::appearances,
             Appearances,
             {{"CSV", "csv"}},
             true},
            {"trace",
             Words::tr("Trace"),
             "trace",
             Words::tr("Runs these frames again, and records each transfer and kernel for Perfetto."),
             &Outputs::trace,
             Trace,
             {{"Chrome JSON", "json"}},
             true}};
}

} // namespace ocellus
