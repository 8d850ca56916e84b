#include "engine/run/tables.h"

#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/io/appearances_writer.h"
#include "engine/io/roi_writer.h"
#include "engine/io/statistics_writers.h"
#include "engine/ops/operation.h"
#include "engine/run/measuring.h"

namespace ocellus {

CsvLayout Tabling::layout() const
{
    CsvLayout layout{.isTracked = placeOf("track", pipeline).has_value(),
                     .units = {.unit = protocol.pixelSize || isCalibrated ? protocol.shownUnit() : LengthUnit::Pixel,
                               .isTimed = protocol.frameRate || isTimed},
                     .style = style};
    using enum Layer;
    for (const auto& [operation, kind] : {std::pair("circles", Circles),
                                          {"lines", Lines},
                                          {"segments", Segments},
                                          {"features", Keypoints},
                                          {"match", Objects}}) {
        if (placeOf(operation, pipeline))
            layout.kinds.push_back(kind);
    }
    return layout;
}

Provenance Tabling::provenanceOf(const std::string& path) const
{
    return {devices, formatPipeline(pipeline, path), formatProtocol(protocol, path)};
}

std::vector<OutputSeries> Tabling::open(const PlannedFiles& files) const
{
    const std::optional<int> leastFrames = leastFramesOf(pipeline);
    std::vector<OutputSeries> all;
    all.emplace_back(files.results, [this](const PlannedFile& file) {
        return openResultsWriter(file.path, provenanceOf(file.path), layout());
    });
    all.emplace_back(files.appearances,
                     [this](const PlannedFile& file) { return openAppearancesWriter(file.path, style); });
    all.emplace_back(files.summary,
                     [=, this](const PlannedFile& file) { return openSummaryWriter(file.path, style, leastFrames); });
    all.emplace_back(files.tracks,
                     [=, this](const PlannedFile& file) { return openTracksWriter(file.path, style, leastFrames); });
    all.emplace_back(files.rois, [](const PlannedFile& file) { return openRoiWriter(file.path, file.frames.size()); });
    return all;
}

} // namespace ocellus
