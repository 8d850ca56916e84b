#pragma once

#include "engine/core/device_record.h"
#include "engine/core/shard.h"
#include "engine/io/detections_csv.h"
#include "engine/io/writer.h"

namespace ocellus {

enum class ResultsFormat { Json, Csv };

/// By the name's ending. Throws for any other.
ResultsFormat resultsFormatOf(const std::string& path);

/// What made the results.
struct Provenance {
    std::vector<DeviceRecord> devices; ///< That a result's `device` is a place among
    std::string pipelineJson;
    std::string measurementJson; ///< Empty if nothing was set
};

/// Writes each result's findings as it comes, so memory does not grow with the frames.
std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance,
                                          const CsvLayout& layout);

/// JSON results, and after their frames what it takes to merge them.
std::unique_ptr<Writer> openShardWriter(const std::string& path, const Provenance& provenance, const ShardInfo& label);

} // namespace ocellus
