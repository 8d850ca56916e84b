#include "engine/api/table_builder.h"

#include "engine/analysis/quantities.h"

namespace ocellus::api {
namespace {

/// NaN, or 0 for integers.
template <typename Number>
constexpr Number missing = std::numeric_limits<Number>::quiet_NaN();

} // namespace

template <typename Number>
TableBuilder::GrowingColumn& TableBuilder::columnNamed(std::string_view name, bool isList)
{
    auto column = std::ranges::find(columns_, name, &GrowingColumn::name);
    if (column == columns_.end())
        column = columns_.insert(column, {std::string(name), std::vector<Number>(), std::vector<std::size_t>(isList)});
    fillMissingRows(*column);
    return *column;
}

void TableBuilder::fillMissingRows(GrowingColumn& column) const
{
    if (column.offsets.empty())
        std::visit([this]<typename Number>(std::vector<Number>& values) { values.resize(rows_, missing<Number>); },
                   column.values);
    else
        column.offsets.resize(rows_ + 1, column.offsets.back());
}

template <typename Number, typename ValueOf>
void TableBuilder::append(std::string_view name, std::size_t rows, ValueOf valueOf)
{
    auto& values = std::get<std::vector<Number>>(columnNamed<Number>(name).values);
    for (std::size_t row = 0; row < rows; ++row) {
        const std::optional<double> value = valueOf(row);
        values.push_back(value ? static_cast<Number>(*value) : missing<Number>);
    }
}

void TableBuilder::add(const data::Table& table, const FrameResult& result)
{
    append<std::int32_t>("frame", table.size(), [&](std::size_t /*row*/) { return result.frame.index; });
    append<double>("time", table.size(), [&](std::size_t /*row*/) { return result.frame.time; });

    const std::vector<analysis::Quantity> quantities = analysis::quantitiesOf(table);
    for (const analysis::Quantity& quantity : quantities) {
        const auto inPixels = [&quantity](std::size_t row) { return quantity.of(row, {}); };
        if (const data::Column* own = table.find(quantity.name); own && own->field.type == ColumnType::Integer)
            append<std::int32_t>(quantity.name, table.size(), inPixels);
        else
            append<float>(quantity.name, table.size(), inPixels);
    }
    const UnitScale scale = UnitScale::of(result);
    for (const analysis::Quantity& quantity : quantities) {
        if (const std::string suffix = scale.suffix(quantity.dimension); !suffix.empty())
            append<float>(std::string(quantity.name) + suffix, table.size(),
                          [&](std::size_t row) { return quantity.of(row, scale); });
    }
    for (const data::Column& lists : table.columns()) {
        if (!lists.field.isList() || !lists.field.isExported())
            continue;
        GrowingColumn& column = columnNamed<double>(lists.field.name, true);
        auto& values = std::get<std::vector<double>>(column.values);
        for (std::size_t row = 0; row < table.size(); ++row) {
            std::ranges::copy(lists.numbers(row), std::back_inserter(values));
            column.offsets.push_back(values.size());
        }
    }
    rows_ += table.size();
}

Table TableBuilder::finish(std::string_view name) &&
{
    Table table{std::string(name), rows_};
    for (GrowingColumn& column : columns_) {
        fillMissingRows(column);
        const auto toArray = [](auto& values) {
            const std::size_t count = values.size();
            return Array::of(std::move(values), {count});
        };
        table.columns.push_back({column.name, std::visit(toArray, column.values), std::move(column.offsets)});
    }
    return table;
}

} // namespace ocellus::api
