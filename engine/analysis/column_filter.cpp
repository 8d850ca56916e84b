#include "engine/analysis/column_filter.h"

#include "engine/base/text.h"

#include <cmath>
#include <utility>

namespace ocellus::analysis {
namespace {

/// A column that a filter could name.
struct NamedColumn {
    std::string name;
    std::size_t table;
    Quantity quantity;
    UnitScale scale;
};

std::vector<NamedColumn> namedColumnsOf(const FrameResult& result)
{
    std::vector<NamedColumn> columns;
    const std::vector<Table>& tables = result.detections.tables;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        for (const Quantity& quantity : filterableQuantitiesOf(tables[i])) {
            for (const UnitScale& scale : {UnitScale(), UnitScale::of(result)}) {
                const std::string name = std::string(quantity.name) + scale.suffix(quantity.dimension);
                if (&tables[i] == result.detections.tracked())
                    columns.push_back({name, i, quantity, scale});
                columns.push_back({fmt::format("{}.{}", tables[i].schema().name, name), i, quantity, scale});
            }
        }
    }
    return columns;
}

} // namespace

ColumnFilter ColumnFilter::parse(std::string_view text)
{
    const std::size_t equals = text.find('=');
    const std::vector<std::string_view> limits = split(text.substr(equals + 1), ':');
    const auto limitOf = [&](std::string_view part) {
        const std::optional<double> number = parseNumber(trimmed(part));
        if (equals == std::string_view::npos || limits.size() != 2 || hasAmbiguousComma(trimmed(part)) ||
            (!number && !trimmed(part).empty()))
            throw Error(ErrorKind::Usage,
                        "\"{:.60}\" is not COLUMN=MIN:MAX, such as area=50:400 or circularity=0.8:", text);
        return number;
    };
    ColumnFilter filter{std::string(trimmed(text.substr(0, equals))), limitOf(limits.front()), limitOf(limits.back())};
    if (filter.min && filter.max && *filter.min > *filter.max)
        throw Error(ErrorKind::Usage, "the min, {}, is above the max, {}", *filter.min, *filter.max);
    return filter;
}

std::string ColumnFilter::text() const
{
    const auto textOf = [](std::optional<double> limit) { return limit ? fmt::format("{}", *limit) : ""; };
    return fmt::format("{}={}:{}", column, textOf(min), textOf(max));
}

bool ColumnFilter::appliesTo(const FrameResult& result) const
{
    return std::ranges::count(namedColumnsOf(result), column, &NamedColumn::name) > 0;
}

void ColumnFilter::check(const FrameResult& result) const
{
    findByName(namedColumnsOf(result), "column", column, &NamedColumn::name);
}

void ColumnFilter::applyTo(FrameResult& result) const
{
    const std::vector<NamedColumn> columns = namedColumnsOf(result);
    const auto found = std::ranges::find(columns, column, &NamedColumn::name);
    if (found == columns.end())
        return;
    Table& table = result.detections.tables[found->table];
    std::vector<int> kept;
    std::vector<int> excluded;
    for (int row = 0; row < std::ssize(table); ++row) {
        // In floats, as the values are shown, so that a limit copied from a row keeps that row.
        const auto value = static_cast<float>(found->quantity.of(row, found->scale).value_or(NAN));
        const bool fails = (min && value < static_cast<float>(*min)) || (max && value > static_cast<float>(*max));
        (fails ? excluded : kept).push_back(row);
    }
    result.detections.append({.nearMisses = {std::exchange(table, table.selected(kept)).selected(excluded)}});
}

std::vector<Quantity> filterableQuantitiesOf(const Table& table)
{
    std::vector<Quantity> all = quantitiesOf(table);
    std::erase_if(all,
                  [](const Quantity& any) { return any.role == Role::Track || any.dimension == Dimension::Speed; });
    return all;
}

} // namespace ocellus::analysis
