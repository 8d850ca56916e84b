#pragma once

#include "engine/analysis/quantities.h"

namespace ocellus::analysis {

/// Keeps the rows whose value in one column lies in a range, ends included. A missing value passes.
struct ColumnFilter {
    /// As in a results file, such as "area" or "area_um2". It is of the frame's main table, unless it names another, as
    /// in "spots.radius".
    std::string column;
    std::optional<double> min, max;

    /// Parses "COLUMN=MIN:MAX", where either limit may be left out. Throws an Error that says what is wrong.
    static ColumnFilter parse(std::string_view text);
    std::string text() const;

    /// Whether the measured result has the column.
    bool appliesTo(const FrameResult& result) const;

    /// Throws an Error that lists the columns, unless it has.
    void check(const FrameResult& result) const;

    /// Moves the rows that fail to the near misses. Does nothing if there is no such column.
    void applyTo(FrameResult& result) const;

    bool operator==(const ColumnFilter&) const = default;
};

/// The quantities that a filter can use. Tracks are made of the rows that pass, so their columns are not among them.
std::vector<Quantity> filterableQuantitiesOf(const Table& table);

} // namespace ocellus::analysis
