#pragma once

#include "engine/data/frame.h"

#include <ocellus/result.h>

namespace ocellus::api {

/// Joins one kind of detection over frames, into columns with the names and numbers of a results file.
class TableBuilder {
public:
    void add(const data::Table& table, const FrameResult& result);

    Table finish(std::string_view name) &&;

private:
    struct GrowingColumn {
        std::string name;
        std::variant<std::vector<float>, std::vector<std::int32_t>, std::vector<double>> values;
        std::vector<std::size_t> offsets;
    };

    /// Adds the column if need be. It has a value, or a list, for each row of the earlier frames.
    template <typename Number>
    GrowingColumn& columnNamed(std::string_view name, bool isList = false);

    /// Where sources differ in channels or calibration, some frames lack some columns.
    void fillMissingRows(GrowingColumn& column) const;

    template <typename Number, typename ValueOf>
    void append(std::string_view name, std::size_t rows, ValueOf valueOf);

    std::vector<GrowingColumn> columns_;
    std::size_t rows_ = 0;
};

} // namespace ocellus::api
