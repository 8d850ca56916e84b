#pragma once

#include "engine/batch/batch_plan.h"

namespace ocellus {

/// What the table writers need to know about a run, whether it is running or being merged from shards.
struct TableExportContext {
    Pipeline pipeline;
    MeasurementSettings measurementSettings;
    bool isCalibrated = false, isTimed = false; ///< True if so for any of the sources
    CsvStyle style = CsvStyle::Plain;
    std::vector<DeviceRecord> devices;

    CsvLayout layout() const;
    Provenance provenanceOf(const std::string& path) const;

    /// Opens the writers for detections, appearances, summary, tracks and ROI sets. This object must outlive them.
    std::vector<OutputSeries> open(const PlannedFiles& files) const;
};

} // namespace ocellus
