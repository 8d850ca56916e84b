#pragma once

#include "engine/batch/batch_plan.h"

namespace ocellus::batch {

/// What the table writers need to know about a run, whether it is running or being merged from shards.
struct TableExportContext {
    Pipeline pipeline;
    analysis::MeasurementSettings measurementSettings;
    bool isCalibrated = false, isTimed = false; ///< True if so for any of the sources
    io::CsvStyle style = io::CsvStyle::Plain;
    std::vector<DeviceRecord> devices;

    io::CsvLayout layout() const;
    io::Provenance provenanceOf(const std::string& path) const;

    /// Opens the writers of Outputs::allTables. This object must outlive them.
    std::vector<io::OutputSeries> open(const PlannedFiles& files) const;
};

} // namespace ocellus::batch
