#pragma once

#include "engine/data/units.h"
#include "engine/io/tables/csv.h"

namespace ocellus::io {

/// What is known about a results CSV before the first frame.
struct CsvLayout {
    Detections tables; ///< Measured, and with no rows
    UnitScale units;   ///< Only `unit` and `isTimed` are used
    CsvStyle style = CsvStyle::Plain;
    bool hasGroups = false;
};

/// Formats detections as CSV, one row each. Tables of different kinds share the columns that have the same name.
class DetectionsCsv {
public:
    explicit DetectionsCsv(const CsvLayout& layout);

    /// Appends the columns that these tables have and earlier ones had not, such as those of further channels. Returns
    /// how many.
    std::size_t addColumnsOf(const Detections& detections);

    std::string header() const;
    std::string rows(const FrameResult& result) const;

private:
    void addRows(CsvBuilder& csv, const FrameResult& result, const Table& table) const;

    UnitScale units_;
    CsvStyle style_;
    bool hasGroups_;
    std::vector<std::string> names_;
};

} // namespace ocellus::io
