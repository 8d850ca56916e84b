#include "ui/model/selection_model.h"

namespace ocellus::model {

void SelectionModel::hover(std::optional<render::DetectionIndex> detection)
{
    if (std::exchange(hovered_, detection) != detection)
        Q_EMIT hoverChanged();
}

void SelectionModel::select(Selection selection)
{
    if (selection == selection_)
        return;
    selection_ = std::move(selection);
    Q_EMIT selectionChanged();
}

void SelectionModel::toggle(render::DetectionIndex detection)
{
    Selection next = selection_.schema == detection.schema ? selection_ : Selection{detection.schema};
    if (std::erase(next.indices, detection.index) == 0)
        next.indices.push_back(detection.index);
    select(std::move(next));
}

void SelectionModel::clear()
{
    hover(std::nullopt);
    select({selection_.schema});
}

Detections SelectionModel::highlighted(const Detections& detections) const
{
    Detections result;
    for (const Table& table : detections.tables) {
        std::vector<int> rows = selection_.schema == &table.schema() ? selection_.indices : std::vector<int>();
        if (hovered_ && hovered_->schema == &table.schema())
            rows.push_back(hovered_->index);
        std::erase_if(rows, [&table](int row) { return row >= std::ssize(table); });
        result.tables.push_back(table.selected(rows));
    }
    return result;
}

} // namespace ocellus::model
