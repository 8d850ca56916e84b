#pragma once

#include "engine/ops/operation.h"

namespace ocellus::test {

inline const Schema& schemaOf(std::string_view operation)
{
    return *ops::operationNamed(operation).info.schema;
}

/// As if that operation had found these rows.
template <typename Row>
Detections foundBy(std::string_view operation, const std::vector<Row>& rows)
{
    return {{Table::of<Row>(schemaOf(operation), rows)}};
}

/// The rows of the first table with that shape. Throws if there is none.
template <typename Type>
std::vector<Type> shapesIn(const Detections& detections)
{
    const Table* table = detections.find(static_cast<ShapeKind>(Shapes(std::vector<Type>()).index()));
    if (!table)
        throw std::logic_error("no table has that shape");
    return table->shapesAs<Type>();
}

/// A column of the first table, with 0 for a missing value. Throws if there is no such column.
template <typename Number = double>
std::vector<Number> columnIn(const Detections& detections, std::string_view name)
{
    const Table& table = detections.tables.at(0);
    const Column* column = table.find(name);
    if (!column)
        throw std::logic_error("no column has that name");
    std::vector<Number> values(table.size());
    for (std::size_t row = 0; row < values.size(); ++row)
        values[row] = static_cast<Number>(column->number(row).value_or(0));
    return values;
}

} // namespace ocellus::test
