#pragma once

#include "engine/io/writer.h"

namespace ocellus {

enum class ResultsFormat { Json, Csv };

/// By the name's ending. Throws for any other.
ResultsFormat resultsFormatOf(const std::string& path);

/// An object takes so many columns that only a pipeline which looks for one gets them.
enum class CsvColumns { Usual, WithObjects };

/// What made the results.
struct Provenance {
    struct Device {
        std::string name;
        int index = 0;
        std::string platform, driver;
    };

    std::vector<Device> devices; ///< That a result's `device` is a place among
    std::string pipelineJson;
    CsvColumns columns = CsvColumns::Usual;
};

/// Writes each result's findings as it comes, so memory does not grow with the frames.
std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance);

std::string csvHeader(CsvColumns columns = CsvColumns::Usual);

/// One row for each finding.
std::string csvRows(const FrameResult& result, CsvColumns columns = CsvColumns::Usual);

/// A cell that no spreadsheet takes for a formula.
std::string csvText(std::string_view text);

} // namespace ocellus
