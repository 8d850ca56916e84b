#pragma once

#include "engine/io/csv.h"
#include "engine/measure/quantities.h"

namespace ocellus {

/// What a run may find, which is known before its first frame.
struct CsvLayout {
    std::vector<Layer> kinds;
    bool isTracked = false;
    UnitScale units; ///< Only its unit counts, and whether it is timed
    CsvStyle style = CsvStyle::Plain;
};

/// One row for each finding. Every file starts with the same columns, and those that depend on the run follow.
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
    std::vector<Column> columns_; ///< But for the objects' own
};

} // namespace ocellus
