#pragma once

#include "engine/run/batch_plan.h"

namespace ocellus {

/// What the tables of a run must know of it, be it one that is under way or one that is merged from its parts.
struct TableExportContext {
    Pipeline pipeline;
    MeasurementSettings measurementSettings;
    bool isCalibrated = false, isTimed = false; ///< Any of its sources
    CsvStyle style = CsvStyle::Plain;
    std::vector<DeviceRecord> devices;

    CsvLayout layout() const;
    Provenance provenanceOf(const std::string& path) const;

    /// Findings, appearances, summary, tracks and ROI sets. This must outlive them.
    std::vector<OutputSeries> open(const PlannedFiles& files) const;
};

} // namespace ocellus
