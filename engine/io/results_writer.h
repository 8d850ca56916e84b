#pragma once

#include "engine/io/findings_csv.h"
#include "engine/io/writer.h"

namespace ocellus {

enum class ResultsFormat { Json, Csv };

/// By the name's ending. Throws for any other.
ResultsFormat resultsFormatOf(const std::string& path);

/// What made the results.
struct Provenance {
    struct Device {
        std::string name;
        int index = 0;
        std::string platform, driver;
    };

    std::vector<Device> devices; ///< That a result's `device` is a place among
    std::string pipelineJson;
    std::string protocolJson; ///< Empty if nothing was set
};

/// Writes each result's findings as it comes, so memory does not grow with the frames.
std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance,
                                          const CsvLayout& layout);

} // namespace ocellus
