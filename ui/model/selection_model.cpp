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
    Selection next = selection_.layer == detection.layer ? selection_ : Selection{detection.layer};
    if (std::erase(next.indices, detection.index) == 0)
        next.indices.push_back(detection.index);
    select(std::move(next));
}

void SelectionModel::clear()
{
    hover(std::nullopt);
    select({selection_.layer});
}

Detections SelectionModel::highlighted(const Detections& detections) const
{
    Detections result;
    detections.forEachList([&]<typename Detection>(const std::vector<Detection>& list) {
        std::vector<Detection>& chosen = (result.*Schema<Detection>::list).emplace();
        const auto add = [&](Layer layer, int index) {
            if (layer == layerOf<Detection> && index < std::ssize(list))
                chosen.push_back(list[index]);
        };
        if (hovered_)
            add(hovered_->layer, hovered_->index);
        for (const int index : selection_.indices)
            add(selection_.layer, index);
    });
    return result;
}

} // namespace ocellus::model
