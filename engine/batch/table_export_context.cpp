#include "engine/batch/table_export_context.h"

#include "engine/batch/measurement_setup.h"
#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/io/label_file.h"
#include "engine/io/tables/appearances_writer.h"
#include "engine/io/tables/roi_writer.h"
#include "engine/io/tables/statistics_writers.h"
#include "engine/io/tables/track_writers.h"
#include "engine/ops/operation.h"

namespace ocellus::batch {

io::CsvLayout TableExportContext::layout() const
{
    FrameResult empty{.detections = tablesOf(pipeline)};
    measurerFor(pipeline, measurementSettings).prepare(empty);
    return {.tables = empty.detections,
            .units = {.unit = measurementSettings.pixelSize || !measurementSettings.calibrations.empty() || isCalibrated
                                  ? measurementSettings.outputUnit()
                                  : LengthUnit::Pixel,
                      .isTimed = measurementSettings.frameRate || isTimed},
            .style = style,
            .hasGroups = !measurementSettings.groups.empty()};
}

io::Provenance TableExportContext::provenanceOf(const std::string& path) const
{
    return {devices, document::formatPipeline(pipeline, path),
            document::formatMeasurementSettings(measurementSettings, path)};
}

std::vector<io::OutputSeries> TableExportContext::open(const PlannedFiles& files) const
{
    const std::optional<int> minFrames = minFramesOf(pipeline);
    std::vector<io::OutputSeries> all;
    all.emplace_back(files.results, [this](const io::PlannedFile& file) {
        return io::openResultsWriter(file.path, provenanceOf(file.path), layout());
    });
    all.emplace_back(files.appearances,
                     [this](const io::PlannedFile& file) { return io::openAppearancesWriter(file.path, style); });
    all.emplace_back(files.summary, [=, this](const io::PlannedFile& file) {
        return io::openSummaryWriter(file.path, style, minFrames, measurementSettings.comparedColumns);
    });
    const Detections tables = tablesOf(pipeline);
    const io::TrackTableOptions options{tables.tracked() ? &tables.tracked()->schema() : nullptr, style, minFrames};
    for (const auto& [planned, openWriter] :
         {std::pair(&files.tracks, &io::openTracksWriter), std::pair(&files.trajectories, &io::openTrajectoriesWriter),
          std::pair(&files.msd, &io::openMsdWriter), std::pair(&files.crossings, &io::openCrossingsWriter)})
        all.emplace_back(
            *planned, [options, open = openWriter](const io::PlannedFile& file) { return open(file.path, options); });
    all.emplace_back(files.labels,
                     [](const io::PlannedFile& file) { return io::openLabelWriter(file.path, file.frames.size()); });
    all.emplace_back(files.rois,
                     [](const io::PlannedFile& file) { return io::openRoiWriter(file.path, file.frames.size()); });
    return all;
}

} // namespace ocellus::batch
