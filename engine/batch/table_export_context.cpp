#include "engine/batch/table_export_context.h"

#include "engine/batch/measurement_setup.h"
#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/io/tables/appearances_writer.h"
#include "engine/io/tables/roi_writer.h"
#include "engine/io/tables/statistics_writers.h"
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
            .style = style};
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
        return io::openSummaryWriter(file.path, style, minFrames);
    });
    all.emplace_back(files.tracks, [=, this](const io::PlannedFile& file) {
        return io::openTracksWriter(file.path, *sizedSchemaOf(pipeline), style, minFrames);
    });
    all.emplace_back(files.rois,
                     [](const io::PlannedFile& file) { return io::openRoiWriter(file.path, file.frames.size()); });
    return all;
}

} // namespace ocellus::batch
