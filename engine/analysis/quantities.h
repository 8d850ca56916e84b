#pragma once

#include "engine/data/units.h"

#include <functional>

namespace ocellus::analysis {

/// A number that each row of a table has, in any unit: a column, or something that follows from the shape, such as an
/// area. Views, charts and files all get their columns from these.
struct Quantity {
    std::string_view name;
    Dimension dimension = Dimension::None;
    Role role = Role::None;

    /// None if it could not be measured. Valid for as long as the table is unchanged.
    std::function<std::optional<double>(std::size_t row, const UnitScale&)> of;

    /// Those of the table's rows that have one.
    std::vector<double> valuesIn(const Table& table, const UnitScale& scale) const;
};

/// The detector's own columns, then what follows from the shape, then the measured columns. Lists are left out.
std::vector<Quantity> quantitiesOf(const Table& table);

/// Throws if there is none of that name.
Quantity quantityNamed(const Table& table, std::string_view name);

/// Those whose mean the statistics give, besides the size.
std::vector<Quantity> averagedQuantitiesOf(const Table& table);

/// The name of the quantity that statistics summarise, as in "diameter". The schema must have a size.
std::string_view sizeNameOf(const Schema& schema);

/// That quantity for each row.
std::vector<double> sizesOf(const Table& table, const UnitScale& scale);

double lengthOf(const Segment& segment, const UnitScale& scale);

/// A segment has no direction, so its angle is from 0 up to 180.
double angleOf(const Segment& segment, const UnitScale& scale);

} // namespace ocellus::analysis
