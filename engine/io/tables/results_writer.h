#pragma once

#include "engine/data/device_record.h"
#include "engine/data/shard.h"
#include "engine/io/tables/detections_csv.h"
#include "engine/io/writer.h"

namespace ocellus::io {

/// An output format for detections.
enum class ResultsFormat { Json, Csv };

/// The format for the path's extension. Throws if it is neither.
ResultsFormat resultsFormatOf(const std::string& path);

/// The devices and settings that produced the results, as recorded in a JSON file.
struct Provenance {
    std::vector<DeviceRecord> devices; ///< Indexed by FrameResult::device
    std::string pipelineJson;
    std::string measurementJson; ///< Empty if nothing was set
};

/// Streams each result's detections to the file, so memory use does not grow with the frames.
std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance,
                                          const CsvLayout& layout);

/// Writes JSON results, followed by the metadata needed to merge shards.
std::unique_ptr<Writer> openShardWriter(const std::string& path, const Provenance& provenance, const ShardInfo& label);

} // namespace ocellus::io
