#pragma once

#include "engine/io/writer.h"

namespace ocellus {

enum class ResultsFormat { Json, Csv };

/// By the name's ending. Throws for any other.
ResultsFormat resultsFormatOf(const std::string& path);

/// What made the results.
struct Provenance {
    std::string device;
    std::string pipelineJson;
};

/// Writes each result's findings as it comes, so memory does not grow with the frames.
std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance);

std::string csvHeader();

/// One row for each finding.
std::string csvRows(const FrameResult& result);

} // namespace ocellus
