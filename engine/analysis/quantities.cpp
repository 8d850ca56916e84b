#include "engine/analysis/quantities.h"

#include "engine/base/text.h"

#include <cmath>

namespace ocellus::analysis {
namespace {

using Number = std::optional<double>;

double factorOf(const Field& field, const UnitScale& scale)
{
    if (field.role == Role::X || field.role == Role::Y)
        return field.role == Role::X ? scale.x : scale.y;
    if (field.role == Role::Z)
        return scale.z;
    if (field.dimension == Dimension::Volume)
        return std::pow(scale.length(1), 3);
    if (field.dimension == Dimension::Area)
        return scale.x * scale.y;
    return field.dimension == Dimension::Length ? scale.length(1) : 1;
}

Quantity columnQuantity(const Column& column)
{
    return {column.field.name, column.field.dimension, column.field.role,
            [&column](std::size_t row, const UnitScale& scale) {
                const Number value = column.number(row);
                return value ? Number(*value * factorOf(column.field, scale)) : value;
            }};
}

/// A quantity of each ellipse, as it is in the scene. Pixels that are not square change its shape.
template <typename Measure>
Quantity ellipseQuantity(std::string_view name, Dimension dimension, Role role,
                         std::shared_ptr<const std::vector<Ellipse>> ellipses, Measure measure)
{
    return {name, dimension, role, [ellipses = std::move(ellipses), measure](std::size_t row, const UnitScale& scale) {
                const Ellipse ellipse = (*ellipses)[row].scaled(scale.x, scale.y);
                return Number(measure(double{ellipse.a}, double{ellipse.b}));
            }};
}

/// The volume is that of the prolate spheroid, which is how a droplet in flow is stretched.
std::vector<Quantity> ellipseQuantities(const Table& table)
{
    using enum Dimension;
    using std::numbers::pi;
    const auto all = std::make_shared<const std::vector<Ellipse>>(table.ellipses());
    return {
        ellipseQuantity("a", Length, Role::SemiAxis, all, [](double a, double /*b*/) { return a; }),
        ellipseQuantity("b", Length, Role::SemiAxis, all, [](double /*a*/, double b) { return b; }),
        ellipseQuantity("diameter", Length, Role::Size, all, [](double a, double b) { return 2 * std::sqrt(a * b); }),
        ellipseQuantity("area", Area, Role::None, all, [](double a, double b) { return pi * a * b; }),
        ellipseQuantity("aspect", None, Role::Averaged, all, std::divides()),
        ellipseQuantity("volume", Volume, Role::Averaged, all,
                        [](double a, double b) { return 4 * pi / 3 * a * b * b; })};
}

std::vector<Quantity> shapeQuantities(const Table& table)
{
    using enum Dimension;
    if (table.schema().shape == ShapeKind::Ellipse)
        return ellipseQuantities(table);
    if (const Column* radius = table.find(Role::Radius)) {
        const auto diameter = [radius](std::size_t row, const UnitScale& scale) {
            return 2 * scale.length(radius->number(row).value_or(0));
        };
        if (table.schema().isVolumetric())
            return {{"diameter", Length, Role::Size, diameter}};
        return {{"diameter", Length, Role::Size, diameter},
                {"area", Area, Role::None, [diameter](std::size_t row, const UnitScale& scale) {
                     return std::numbers::pi * std::pow(diameter(row, scale) / 2, 2);
                 }}};
    }
    if (table.schema().shape != ShapeKind::Segment)
        return {};
    const auto segments = std::make_shared<std::vector<Segment>>(table.shapesAs<Segment>());
    return {{"length", Length, Role::Size,
             [segments](std::size_t row, const UnitScale& scale) { return lengthOf((*segments)[row], scale); }},
            {"angle", None, Role::Angle,
             [segments](std::size_t row, const UnitScale& scale) { return angleOf((*segments)[row], scale); }}};
}

Quantity speedQuantity(const Table& table)
{
    return {"speed", Dimension::Speed, Role::None,
            [x = table.find(fields::moveX.name), y = table.find(fields::moveY.name),
             seconds = table.find(fields::moveSeconds.name)](std::size_t row, const UnitScale& scale) {
                const double duration = scale.isTimed ? seconds->number(row).value_or(0) : 1;
                if (!x->number(row) || duration <= 0)
                    return Number();
                return Number(scale.length(*x->number(row), *y->number(row)) / duration);
            }};
}

} // namespace

std::vector<double> Quantity::valuesIn(const Table& table, const UnitScale& scale) const
{
    std::vector<double> values;
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (const Number value = of(row, scale))
            values.push_back(*value);
    }
    return values;
}

std::vector<Quantity> quantitiesOf(const Table& table)
{
    std::vector<Quantity> all;
    std::vector<Quantity> measured;
    for (const Column& column : table.columns()) {
        if (!column.field.isList() && column.field.isExported())
            (std::ranges::count(table.schema().fields, column.field) > 0 ? all : measured)
                .push_back(columnQuantity(column));
    }
    for (Quantity& quantity : shapeQuantities(table)) {
        const auto column = std::ranges::find(all, quantity.name, &Quantity::name);
        (column == all.end() ? all.emplace_back() : *column) = std::move(quantity);
    }
    std::ranges::move(measured, std::back_inserter(all));
    if (table.find(Role::Motion))
        all.push_back(speedQuantity(table));
    // There may be many channels, which would push the other columns out of view.
    std::ranges::stable_partition(all, [](const Quantity& quantity) {
        return quantity.role != Role::ChannelMean && quantity.role != Role::Intensity;
    });
    return all;
}

Quantity quantityNamed(const Table& table, std::string_view name)
{
    return findByName(quantitiesOf(table), "column", name, &Quantity::name);
}

std::vector<Quantity> averagedQuantitiesOf(const Table& table)
{
    std::vector<Quantity> all = quantitiesOf(table);
    std::erase_if(all, [](const Quantity& quantity) { return quantity.role != Role::Averaged; });
    return all;
}

std::string_view sizeNameOf(const Schema& schema)
{
    const Table empty(schema);
    const std::vector<Quantity> all = quantitiesOf(empty);
    return std::ranges::find(all, Role::Size, &Quantity::role)->name;
}

std::vector<double> sizesOf(const Table& table, const UnitScale& scale)
{
    const std::vector<Quantity> all = quantitiesOf(table);
    const Quantity& size = *std::ranges::find(all, Role::Size, &Quantity::role);
    std::vector<double> sizes(table.size());
    for (std::size_t row = 0; row < sizes.size(); ++row)
        sizes[row] = size.of(row, scale).value_or(0);
    return sizes;
}

double lengthOf(const Segment& segment, const UnitScale& scale)
{
    return scale.length(segment.x2 - segment.x1, segment.y2 - segment.y1);
}

double angleOf(const Segment& segment, const UnitScale& scale)
{
    const double turn = std::atan2((segment.y2 - segment.y1) * scale.y, (segment.x2 - segment.x1) * scale.x);
    return std::fmod(turn * 180 / std::numbers::pi + 180, 180);
}

} // namespace ocellus::analysis
