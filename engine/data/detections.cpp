#include "engine/data/detections.h"

#include <utility>

namespace ocellus::inline data {
namespace {

void appendTables(std::vector<Table>& tables, std::vector<Table> more)
{
    for (Table& table : more) {
        const auto same = std::ranges::find(tables, &table.schema(), [](const Table& any) { return &any.schema(); });
        if (same == tables.end())
            tables.push_back(std::move(table));
        else
            same->append(std::move(table));
    }
}

} // namespace

const Table* Detections::find(const Schema& schema) const
{
    return findIf([&schema](const Schema& any) { return &any == &schema; });
}

const Table* Detections::find(ShapeKind shape) const
{
    return findIf([shape](const Schema& schema) { return schema.shape == shape; });
}

const Table* Detections::findWith(Role role) const
{
    return findIf([role](const Schema& schema) { return schema.has(role); });
}

const Table* Detections::sized() const
{
    const Table* objects = findIf(&Schema::hasArea);
    return objects ? objects : findIf(&Schema::hasSize);
}

Table* Detections::sized()
{
    return const_cast<Table*>(std::as_const(*this).sized());
}

const Table* Detections::tracked() const
{
    return sized() ? sized() : findIf(&Schema::hasPosition);
}

Table* Detections::tracked()
{
    return const_cast<Table*>(std::as_const(*this).tracked());
}

std::vector<Table> Detections::volumetric() const
{
    std::vector<Table> found;
    std::ranges::copy_if(tables, std::back_inserter(found),
                         [](const Table& table) { return table.schema().isVolumetric(); });
    return found;
}

void Detections::append(Detections other)
{
    appendTables(tables, std::move(other.tables));
    appendTables(nearMisses, std::move(other.nearMisses));
    motion = other.motion ? other.motion : motion;
    automatic.insert(automatic.end(), other.automatic.begin(), other.automatic.end());
}

void Detections::setStep(int index)
{
    for (std::vector<Table>* all : {&tables, &nearMisses}) {
        for (Table& table : *all)
            table.setStep(index);
    }
    for (AutomaticValue& value : automatic)
        value.step = index;
}

Detections Detections::mapped(const ScaleOffset& mapping) &&
{
    for (std::vector<Table>* all : {&tables, &nearMisses}) {
        for (std::size_t i = 0; i < all->size() && mapping != ScaleOffset(); ++i)
            (*all)[i].map(mapping);
    }
    return std::move(*this);
}

bool Detections::hasSameShapes(const Detections& other) const
{
    return std::ranges::equal(tables, other.tables, {}, &Table::shapes, &Table::shapes);
}

} // namespace ocellus::inline data
