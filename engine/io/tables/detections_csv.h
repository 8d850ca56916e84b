#pragma once

#include "engine/analysis/quantities.h"
#include "engine/io/tables/csv.h"

namespace ocellus::io {

/// What decides a results CSV's columns and dialect. It is known before the first frame.
struct CsvLayout {
    std::vector<Layer> kinds;
    bool isTracked = false;
    UnitScale units; ///< Only `unit` and `isTimed` are used
    CsvStyle style = CsvStyle::Plain;
};

/// Formats detections as CSV, one row each. The fixed columns come first, then those that depend on the run.
class DetectionsCsv {
public:
    explicit DetectionsCsv(const CsvLayout& layout);

    std::string header() const;
    std::string rows(const FrameResult& result) const;

private:
    struct Column {
        std::string_view quantity;
        std::string suffix; ///< Empty for pixels
    };

    template <typename Detection>
    void addRows(CsvBuilder& csv, const FrameResult& result, const std::vector<Detection>& list) const;

    CsvStyle style_;
    bool hasObjects_;
    std::vector<Column> columns_; ///< Excluding the columns specific to object matches
};

} // namespace ocellus::io
